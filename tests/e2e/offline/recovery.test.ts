import { expect, test } from 'vitest';
import { startDesktop } from '../harness';
import { expectMirrored, loseDatabase, openReady, titles } from './support';

test('a lost database comes back from IndexedDB, and its unsent changes wait for review', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server({ generate: 450 });
  await desktop.cli('connect', server.url);
  await desktop.cli('sync');
  await server.cut();
  let window = await openReady(desktop);
  const served = await titles(window);
  await desktop.cli('add', 'Never sent');
  await expectMirrored(window, [...served, 'Never sent'].sort());
  await desktop.tray.quit();

  await loseDatabase(desktop);
  window = await openReady(desktop);

  await expect.poll(() => window.text('#recoveryBanner')).toContain(`gave back ${served.length} tasks`);
  expect(await titles(window)).toEqual(served);
  expect(await desktop.cli('status')).toMatchObject({ pending: 0, recovered: 2, server: expect.any(String) });
  await window.click('#recoveryBanner button', 'Review');
  await window.click('button', 'Apply all');
  await expect.poll(() => titles(window)).toContain('Never sent');
});

test('with IndexedDB gone too, localStorage’s backup and the legacy list give the tasks back', async () => {
  const desktop = await startDesktop();
  await desktop.cli('add', 'Only here');
  let window = await openReady(desktop);
  await expectMirrored(window, ['Only here']);
  await window.run(`
    localStorage['projectDashboardState.backup'] = localStorage.projectDashboardState;
    localStorage.projectTasks = JSON.stringify([{ id: 1714320000000, text: 'Legacy', completed: true }]);
    localStorage.projectDashboardState = '{"cut off';
    Storage.prototype.setItem = Storage.prototype.removeItem = Worker.prototype.postMessage = () => {
      throw new Error('Broken');
    };
    await Promise.all(['tasks', 'syncQueue'].map(idb.clear));
    await StateManager.updateTask((await StateManager.getState()).tasks[0].id, { priority: 'high' });`);
  await desktop.tray.quit();

  await loseDatabase(desktop);
  window = await openReady(desktop);

  await expect.poll(() => titles(window)).toEqual(['Legacy', 'Only here']);
  await expectMirrored(window, ['Legacy', 'Only here']);
});
