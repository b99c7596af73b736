import { expect, test } from 'vitest';
import { Key } from '../harness';
import { day, row, useApp } from './app';

const app = useApp();

test('quick add shows what it understood, and keeps the words when told to', async () => {
  const { window, server } = app;
  await app.seed();
  await window.type('n');
  await window.find('#quickAdd');
  await window.type('Fix login tomorrow !high @ops-agent #backend every week');
  await app.sees('#understood', /Fix login[^]*High[^]*ops-agent[^]*backend[^]*Weekly/);
  await window.press(Key.Enter);
  await window.press(Key.Alt, 'l');
  await window.type(`Read #general today${Key.Enter}`);

  await app.lists('Fix login', 'Read #general today');
  const understood = {
    title: 'Fix login',
    priority: 'high',
    owner: 'ops-agent',
    labels: ['backend'],
    recurrence_rule: 'weekly',
  };
  await expect.poll(() => server.tasks(app.project)).toContainEqual(expect.objectContaining(understood));
  await app.sees('[data-task-id] .due', 'Tomorrow');
});

test('the keyboard alone renames, prioritises, assigns, labels and dates a task', async () => {
  const [, task] = await app.seed('First', 'Second');
  await app.window.type(`jjrRenamed${Key.Enter}`);
  await app.lists('First', 'Renamed');
  for (const [key, text] of Object.entries({ p: 'crit', a: 'coder', l: 'urgent', s: 'rev', d: 'in 1 day' })) {
    await app.window.type(key);
    await app.pick(text);
  }
  await app.stores(task, {
    title: 'Renamed',
    priority: 'critical',
    owner: 'coder',
    labels: ['urgent'],
    status: 'review',
  });
  await app.sees(`${row(task)} .due`, 'Tomorrow');
});

test('keys pressed while an input method composes are not shortcuts', async () => {
  const [task] = await app.seed('Stays');
  await app.window.type('j');
  await app.window.run(`for (const mark of [{ isComposing: true }, { keyCode: 229 }])
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'e', bubbles: true, ...mark }))`);
  await app.window.type('c');
  await app.stores(task, { status: 'completed', archived_at: null });
});

test('a bulk edit is undone and redone as one, after it has synced', async () => {
  const { window } = app;
  const [first, second] = await app.seed('One', 'Two', 'Three');
  await window.type('j');
  await window.press(Key.Shift, Key.Down);
  await app.sees('[role=toolbar]', '2 selected');
  await window.click('[role=toolbar] button', 'Archive');
  await app.lists('Three');
  await app.stores(second, { archived_at: expect.any(String) });

  await window.click('#notices button', 'Undo');
  await app.lists('One', 'Two', 'Three');
  await app.stores(first, { archived_at: null });
  await window.click('#notices button', 'Redo');
  await app.lists('Three');
});

test('an agent’s change under a picker for several tasks is kept as a conflict', async () => {
  const { window } = app;
  const [calm, busy] = await app.seed('Calm', 'Busy');
  await window.type('j');
  await window.press(Key.Shift, Key.Down);
  await app.sees('[role=toolbar]', '2 selected');
  await window.type('a');
  await window.find('[role=combobox]');
  await app.agentEdits(busy, { owner: 'scout' });
  await app.sees(row(busy), 'scout');

  await app.pick('gardener');
  await app.stores(calm, { owner: 'gardener' });
  await app.stores(busy, { owner: 'gardener' });
  await app.open(busy);
  await app.sees('#detail [data-side=theirs]', 'scout');
});

test('a deleted task can be found and restored', async () => {
  const [task] = await app.seed('Mistake');
  await app.window.type(`j${Key.Delete}`);
  await app.sees('.empty', 'No tasks here yet');
  await app.window.type('gd');
  await app.lists('Mistake');
  await app.window.type('je');
  await app.sees('.empty', 'Nothing is deleted');
  await app.stores(task, { deleted_at: null });
});

test('subtasks nest, and they and groups fold', async () => {
  const { window } = app;
  const [parent] = await app.seed('Parent', { title: 'Other', status: 'review' });
  await app.server.addTask(app.project, { title: 'Child', parent_task_id: parent.id });
  await app.sync();
  await app.lists('Parent', 'Child', 'Other');
  await window.type(`j${Key.Left}`);
  await app.lists('Parent', 'Other');
  await window.type(Key.Right);

  await window.click('header button', 'Group');
  await app.pick('status');
  await app.sees('[role=row]', /Backlog\s+2[^]*Review\s+1/);
  await window.click('[role=row] button', 'Backlog');
  await app.lists('Other');
});

test('grouped by due date, each day of the week ahead has a heading, in order', async () => {
  await app.seed({ title: 'Second', due_date: day(4) }, { title: 'First', due_date: day(3) });
  await app.window.click('header button', 'Group');
  await app.pick('due');
  await app.lists('First', 'Second');
  await app.sees('[role=row] strong', /^\w+day, .*\n\w+day, .*$/);
});

test('search ignores case and accents, finds Chinese, and takes any punctuation', async () => {
  await app.seed('Café menu', '备份数据库', { title: 'Plain', description: 'about a zebra' });
  const search = (text: string) => app.window.fill('#search', text);
  await search('CAFE');
  await app.lists('Café menu');
  await search('数据');
  await app.lists('备份数据库');
  await search('"zeb*');
  await app.lists('Plain');
  await search('-"nothing');
  await app.sees('.empty', 'Nothing matches');
  expect(await app.window.text('#notices')).toBe('');
});

test('Today and Needs you hold what they say, and a task added in Today stays there', async () => {
  const { window } = app;
  await app.seed(
    { title: 'Late', due_date: day(-1) },
    { title: 'Check', status: 'review' },
    { title: 'Far', due_date: day(9) },
  );
  await app.show({ filter: 'needs_you' });
  await app.lists('Late', 'Check');
  await window.type('gtn');
  await window.find('#quickAdd');
  await window.type(`Now${Key.Enter}`);
  await app.lists('Late', 'Now');
});

test('projects are created, renamed and archived', async () => {
  const { window, server } = app;
  await app.command('New project');
  await window.fill('dialog input', `Shed${Key.Enter}`);
  await app.sees('h1', 'Shed');
  // The server gives it another id.
  await app.sync();
  await app.sees('nav [aria-current]', 'Shed');
  await window.click('nav button', 'Actions for Shed');
  await app.pick('Rename');
  await window.fill('dialog input', `Workshop${Key.Enter}`);
  await expect.poll(async () => JSON.stringify(await server.call('GET', '/projects'))).toContain('Workshop');
  await window.click('nav button', 'Actions for Workshop');
  await app.pick('Archive');
  await expect.poll(() => window.text('nav')).not.toContain('Workshop');
});

test('a saved view syncs, and where the user was survives a restart of the page', async () => {
  const { window, server } = app;
  await app.seed('Apple', 'Apricot', 'Pear');
  await window.fill('#search', 'ap');
  await window.click('header button', 'Save view');
  await window.fill('dialog input', `Fruit${Key.Enter}`);
  await app.sees('h1', 'Fruit');
  await expect
    .poll(() => server.call('GET', `/views?project_id=${app.project}`))
    .toMatchObject([{ name: 'Fruit', filters: { search: 'ap' } }]);

  await window.click('nav button', 'Today');
  await app.command('Fruit');
  await app.lists('Apple', 'Apricot');
  await app.reload();
  await app.lists('Apple', 'Apricot');
  await app.sees('h1', 'Fruit');
});

test('a notice stops offering Undo once another edit has been made, in any program', async () => {
  const [, other] = await app.seed('Archive me', 'Other');
  // So that the notice's own timer can't be what takes it away.
  await app.window.run(
    `const wait = setTimeout; window.setTimeout = (run, ms) => (ms >= 5000 ? 0 : wait(run, ms))`,
  );
  await app.window.type('je');
  await app.lists('Other');
  await app.window.find('#notices button', 'Undo');
  await app.desktop.cli('edit', other.id, 'priority=high');
  await app.sees('#notices', /^$/);
});

test('holding Delete takes one task, not all that move under the cursor', async () => {
  await app.seed('One', 'Two');
  await app.window.type(`j${Key.Delete}`);
  await app.lists('Two');
  await app.window.run(
    `document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Delete', repeat: true, bubbles: true }))`,
  );
  await app.window.type(`rKept${Key.Enter}`);
  await app.lists('Kept');
});
