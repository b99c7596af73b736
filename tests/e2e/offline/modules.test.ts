import { expect, test } from 'vitest';
import { startDesktop } from '../harness';
import { expectMirrored, openReady, titles } from './support';

test('the web dashboard’s modules edit, mirror and clear without touching the server unasked', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  await server.addTask(await server.addProject('Garden'), { title: 'From the server' });
  await desktop.cli('connect', server.url);
  await desktop.cli('sync');
  await server.cut();
  const window = await openReady(desktop);

  const state = await window.run(`
    window.heard = new Set();
    StateManager.subscribe((event) => heard.add(event));
    await StateManager.init();
    StateManager.syncManager.on('queueCleared', () => heard.add('queueCleared'));
    const [a, b] = await Promise.all(Array.from({ length: 20 }, (_, n) => StateManager.addTask('Task ' + n, 'Home')));
    await Promise.all([a, b, b].map(({ id }) => StateManager.toggleTask(id)));
    await StateManager.setState({ ...(await StateManager.getState()), sort: 'oldest' });
    const cleared = await StateManager.clearCompleted();
    await StateManager.syncManager.queueOperation('delete', b.id);
    const { tasks, sort, categories } = await StateManager.getState();
    return [tasks.length, cleared, tasks.filter((task) => task.deleted).length, sort, categories];`);
  expect(state).toEqual([21, 1, 1, 'oldest', ['General', 'Home']]);
  expect(
    await window.run(`return [escapeHtml('<a b="c">'), sanitizeCategory(' ' + 'x'.repeat(40)).length,
      isValidPriority('toString'), isValidPriority('high'), isValidStatus('blocked'),
      sanitizeTaskText(' 🌱🌱 ', 1), sanitizeTaskText('x'.repeat(600)).length]`),
  ).toEqual(['&lt;a b=&quot;c&quot;&gt;', 30, false, true, true, '🌱', 500]);

  await expectMirrored(window, await titles(window));
  const queued = `return [await idb.count('syncQueue'), JSON.parse(localStorage.projectDashboardState).syncQueue.length]`;
  const { pending } = await desktop.cli<{ pending: number }>('status');
  await expect.poll(() => window.run(queued)).toEqual([pending, pending]);
  expect(
    await window.run(`const db = await idb.init();
      return [db.name, db.version, ...[...db.objectStoreNames].map((name) => {
        const store = db.transaction(name).store;
        return [name, store.keyPath, ...store.indexNames].join(' ');
      })]`),
  ).toEqual([
    'OpenClawDashboardDB',
    3,
    'apiCache url timestamp',
    'syncQueue id operation timestamp',
    'tasks id category completed updatedAt',
  ]);

  await window.run('await StateManager.clearState()');
  await server.restore();
  await window.run('await StateManager.syncManager.syncAll()');
  await expectMirrored(window, ['From the server']);
  await expect.poll(() => window.run(queued)).toEqual([0, 0]);
  expect(await server.tasks()).toHaveLength(1);
  expect(await window.run('return [...heard].sort()')).toEqual([
    'change',
    'clear',
    'load',
    'queueCleared',
    'save',
  ]);

  await window.click('nav button', 'Sync centre');
  await window.find('[data-recovered]');
  await window.screenshot('recovered');
  await window.click('button', 'Apply all');
  await expect.poll(async () => (await server.tasks()).length).toBe(21);
  await window.run(`await StateManager.syncManager.refreshRoster(true)`);
  await expect.poll(() => window.run(`return idb.count('apiCache')`)).toBeGreaterThan(0);
});
