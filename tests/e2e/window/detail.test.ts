import { expect, test } from 'vitest';
import { Key } from '../harness';
import { row, useApp } from './app';

const app = useApp();
const unreviewed = async () => (await app.desktop.cli<{ unreviewed: number }>('status')).unreviewed;

test('every field can be edited', async () => {
  const { window } = app;
  const [task, other] = await app.seed('Task', 'Groundwork');
  await app.open(task);
  await window.fill('#edit-description', `Some **bold** words${Key.Escape}`);
  await app.sees('.markdown strong', 'bold');
  await window.fill('#edit-estimated_effort', `1.5${Key.Enter}`);
  await window.fill('#edit-actual_effort', `2${Key.Enter}`);
  for (const [field, text] of Object.entries({
    Status: 'ready',
    Priority: 'low',
    Owner: 'main',
    Model: 'my/model',
    Labels: 'x1',
    Start: 'today',
  })) {
    await window.click(`[data-field=${field}]`);
    await app.pick(text);
  }
  await window.click('[data-field=Due]');
  await window.click('dialog button', 'Next month');
  await window.click('dialog .day:not(.muted)', '15');
  await window.fill('#addSubtask', `A step${Key.Enter}`);
  await app.sees('[aria-label=Subtasks]', 'A step');
  await window.click('#detail button', 'Add a dependency');
  await app.pick('groundw');

  await app.stores(task, {
    description: 'Some **bold** words',
    estimated_effort: expect.stringMatching(/^1.50?$/),
    actual_effort: expect.stringMatching(/^2/),
    status: 'ready',
    priority: 'low',
    owner: 'main',
    labels: ['x1'],
    start_date: expect.any(String),
    due_date: expect.any(String),
    dependency_ids: [other.id],
    metadata: { openclaw: { preferred_model: 'my/model' } },
  });
  await app.sees('#taskSync', 'Synced');
  expect(await unreviewed()).toBe(0);
  await app.sees('[aria-label=History]', 'Changed');

  await app.open(other);
  await window.type('w');
  await app.pick('task');
  await app.sees('#notices', 'circle of tasks');
});

test('typing while syncs land loses no character, and makes no conflict with itself', async () => {
  const [task] = await app.seed('Draft');
  const before = await unreviewed();
  await app.open(task);
  await app.window.type(Key.Enter);
  await expect.poll(app.focused).toBe('edit-title');
  let title = 'Draft';
  for (const [words, priority] of Object.entries({ ' one ': 'high', 'two ': 'low', three: 'critical' })) {
    await app.window.type(words);
    title += words;
    await app.agentEdits(task, { priority });
    await app.stores(task, { title: title.trim() });
  }
  expect(await app.window.text('#edit-title')).toBe('Draft one two three');
  await app.sees('[data-field=Priority]', 'Critical');
  expect(await unreviewed()).toBe(before);
});

test('an agent’s change under an open editor leaves it alone, and both values are kept', async () => {
  const { window } = app;
  const [task] = await app.seed('Original');
  await app.open(task);
  await window.click('#edit-title');
  await app.agentEdits(task, { title: 'The agent’s' });
  await app.lists('The agent’s');
  expect(await window.text('#edit-title')).toBe('Original');

  await window.type(`${Key.End}, mine${Key.Enter}`);
  await app.stores(task, { title: 'Original, mine' });
  await app.sees('#detail [data-side=theirs]', 'The agent’s');
  await window.click('#detail button', 'Restore theirs');
  await app.stores(task, { title: 'The agent’s' });
  await app.sees('#edit-title', 'The agent’s');
});

test('switching task straight after typing saves the text', async () => {
  const [first, second] = await app.seed('First', 'Second');
  await app.open(first);
  await app.window.fill('#edit-description', 'Last words');
  await app.open(second);
  await app.stores(first, { description: 'Last words' });
  expect(await app.window.text('#edit-description')).toBe('');
});

test('a refused save keeps its text, through a change of task and an attempt to quit', async () => {
  const { window } = app;
  const full = 'x'.repeat(500);
  const [task, other] = await app.seed(full, 'Other');
  await app.open(task);
  await window.type(Key.Enter);
  await expect.poll(app.focused).toBe('edit-title');
  await window.type(`yz${Key.Enter}`);
  await app.sees('#detail [role=alert]', /Not saved.*too long/);

  await app.open(other);
  await app.sees('#notices', 'Not saved');
  await app.desktop.tray.click('Quit');
  await app.sees('#notices', 'leaving again gives it up');
  await app.sees('#edit-title', `${full}yz`);

  await window.fill('#edit-title', `Short${Key.Enter}`);
  await app.stores(task, { title: 'Short' });
});

test('a change that the server cannot make is offered as a copy', async () => {
  const [task] = await app.seed('Water plants');
  await app.open(task);
  await app.window.click('[data-field=Repeat]');
  await app.pick('weekly');
  await app.window.click('dialog button', 'Replace with a copy');
  await app.sees('[data-field=Repeat]', 'Weekly');
  await app.stores(task, { deleted_at: expect.any(String) });
  await app.lists('Water plants');
});

test('markup in any field stays text, and no image loads', async () => {
  const markup = '<img src=x><b>b</b>';
  const description = `${markup} ![cat](http://127.0.0.1:1/cat.png) [run](javascript:alert(1))`;
  const [task] = await app.seed({
    title: markup,
    owner: markup,
    labels: [markup],
    description,
    due_date: '2027-01-05',
  });
  await app.open(task);
  await app.sees('.markdown', markup);
  for (const view of ['list', 'board', 'timeline']) {
    await app.show({ view });
    await app.sees(`${row(task)} .title`, markup);
    expect(
      await app.window.run(`return document.querySelectorAll('img, b, a[href^=javascript]').length`),
    ).toBe(0);
  }
});
