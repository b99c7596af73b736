import { expect, test } from 'vitest';
import { Key, type ServerTask } from '../harness';
import { day, row, useApp } from './app';

const app = useApp({ sample: true, generate: 2_000 });
const dates = async (task: ServerTask) => {
  const { start_date, due_date } = await app.desktop.cli('show', task.id);
  return [start_date, due_date];
};

test('a card is dragged to another column, and carried on by the keyboard', async () => {
  const { window } = app;
  const [task, other] = await app.seed('Card', 'Neighbour');
  await window.type('2');
  const [from, to] = [await window.find(row(task)), await window.find('[data-column=ready]')];
  await window.drag(from, { x: from.x + 20, y: from.y }, to);
  await app.stores(task, { status: 'ready' });
  expect(await window.texts('#detail')).toEqual([]);

  await window.find('[data-column=ready] .cursor');
  await window.press(Key.Shift, Key.Right);
  await window.press(Key.Shift, Key.Right);
  await app.stores(task, { status: 'blocked' });
  await window.find('[data-column=blocked] .cursor');
  await window.type(`${Key.Left}c`);
  await app.stores(other, { status: 'completed' });
});

test('a bar is moved and stretched by pointer and keyboard, and dependencies are drawn', async () => {
  const { window } = app;
  const [task, next] = await app.seed(
    { title: 'Build', start_date: day(1), due_date: day(3) },
    { title: 'Ship', due_date: day(9) },
  );
  await app.desktop.cli('edit', next.id, `dependency_ids=${task.id}`);
  await window.type('3');
  const DAY_PX = 32;
  const dragBy = async (part: string, days: number) => {
    const { x, y } = await window.find(`${row(task)} ${part}`);
    await window.drag({ x, y }, { x: x + 10, y }, { x: x + days * DAY_PX, y });
  };
  await dragBy('.bar', 2);
  await expect.poll(() => dates(task)).toEqual([day(3), day(5)]);
  await dragBy('[data-grip=due]', 1);
  await expect.poll(() => dates(task)).toEqual([day(3), day(6)]);
  await window.type('j');
  await window.press(Key.Shift, Key.Left);
  await window.press(Key.Shift, Key.Left);
  await expect.poll(() => dates(task)).toEqual([day(1), day(4)]);

  expect(await window.run(`return document.querySelectorAll('.link, #todayMarker').length`)).toBe(2);
  const width = () => window.run('return document.querySelector(args[0]).offsetWidth', `${row(task)} .bar`);
  await expect.poll(width).toBe(4 * DAY_PX - 2);
  await window.type('-');
  await expect.poll(width).toBe(4 * 12 - 2);
});

test('an agent’s queue is shown, and claiming works only online', async () => {
  const { window } = app;
  const [task] = await app.seed({ title: 'Claim me', owner: 'coder', status: 'ready' }, 'Unowned');
  await app.show({ view: 'agent' });
  await window.click('[data-agent=coder]');
  await app.lists('Claim me');
  await app.sees('[data-agent=coder]', /Idle[^]*open|open[^]*Idle/);

  await app.open(task);
  await window.click('#detail button', 'Claim');
  await app.pick('coder');
  await app.sees('#detail', 'Claimed by coder');
  await window.click('#detail button', 'Release');
  await app.stores(task, { execution_locked_by: null });
  await app.sees('#notices', 'Released');
  await window.click('#detail button', 'Retry');
  await app.stores(task, { retry_count: 1 });

  await app.goOffline();
  await app.sees('#detail', 'work only online');
  expect(await window.texts('[aria-label=Agent] button:enabled')).toEqual([]);
});

test('a long list holds only the rows near the screen, and the keyboard reaches its end', async () => {
  const { window, desktop } = app;
  await app.show({ view: 'list', project_id: null, sort: 'newest' });
  const total = (await desktop.cli<unknown[]>('list')).length;
  const written = await window.run('return args[0].toLocaleString()', total);
  await app.sees('header', `${written} tasks`);
  await window.type(Key.End);
  await window.find(`.cursor[aria-rowindex="${total}"]`);
  expect((await app.titles()).length).toBeLessThan(40);
  await window.press(Key.Control, 'a');
  await app.sees('[role=toolbar]', `${written} selected`);
});

test('the palette finds a task wherever it is', async () => {
  await app.seed('Elsewhere');
  await app.command('wildcard certificate');
  await app.sees('#edit-title', 'Renew the wildcard certificate');
});
