// With CLAWTRAY_CONTRACT_URL set, this runs against that real server, in a project of its own.

import { expect, test } from 'vitest';
import { Key, startDesktop } from './harness';

test('edits made offline survive a restart, and Sync now in the tray delivers every one', async () => {
  const desktop = await startDesktop();
  const server = await desktop.anyServer();
  const name = `Garden ${crypto.randomUUID().slice(0, 8)}`;
  const project = await server.addProject(name);
  const add = (title: string) => server.addTask(project, { title, due_date: '2027-07-15' });
  const [renamed, completed, archived, deleted, restored] = await Promise.all(
    ['Plant bulbs', 'Water the beds', 'Old hose', 'Rake leaves', 'Mend the fence'].map(add),
  );
  await server.call('POST', `/tasks/${restored!.id}/archive`);

  let window = await desktop.openWindow();
  const titles = async () => (await window.texts('[data-task-id] .title')).sort();
  await window.fill('#firstRun #serverAddress', `${server.url.replace('http://', '')}/api/`);
  await window.press(Key.Enter);
  await window.click('nav button', name);
  await expect.poll(titles).toEqual(['Old hose', 'Plant bulbs', 'Rake leaves', 'Water the beds']);
  await expect.poll(() => window.text('#statusBadge')).toBe('Online');

  await server.cut();
  const told = async () => (await desktop.notifications()).filter((text) => /offline|online/.test(text));
  await expect.poll(told, { timeout: 90_000 }).toEqual([expect.stringMatching(/^Clawtray is offline/)]);
  expect(await window.text('#statusBadge')).toBe('Offline');

  let waiting = 0;
  const queued = async () => {
    waiting++;
    await expect.poll(() => desktop.tray.status()).toMatch(`Offline · ${waiting} change`);
  };
  const press = async (id: string, key: string) => {
    await window.click(`[data-task-id="${id}"] .title`);
    await window.press(key);
  };
  await window.press('n');
  await window.fill('#quickAdd', 'Buy compost');
  await window.press(Key.Enter);
  await queued();
  await window.press(Key.Escape);
  await window.click(`[data-task-id="${completed!.id}"] .tick`);
  await queued();
  await press(archived!.id, 'e');
  await queued();
  await press(deleted!.id, Key.Delete);
  await queued();
  await window.run(`StateManager.updateState({ filter: 'archived' })`);
  await press(restored!.id, 'e');
  await queued();
  await window.run(`StateManager.updateState({ filter: 'all' })`);
  await press(renamed!.id, 'r');
  await expect.poll(() => window.run('return document.activeElement.value')).toBe('Plant bulbs');
  await window.press(Key.Control, 'a');
  // Quitting comes straight after the last keystroke, with the editor still open.
  await window.type('Plant tulipes à 球根');
  await desktop.tray.quit();

  window = await desktop.openWindow();
  await expect
    .poll(titles)
    .toEqual(['Buy compost', 'Mend the fence', 'Plant tulipes à 球根', 'Water the beds']);
  expect(await window.text()).not.toContain('All changes synced');
  const { pending } = await desktop.cli<{ pending: number }>('status');
  await expect.poll(() => desktop.tray.status()).toBe(`Offline · ${pending} changes waiting`);

  await server.restore();
  await desktop.tray.click('Sync now');
  await expect.poll(() => desktop.tray.status()).toBe('Online · All changes synced');

  const stored = (await server.tasks(project)).map((task) =>
    [task.title, task.status, task.archived_at && 'archived', task.deleted_at && 'deleted']
      .filter(Boolean)
      .join(', '),
  );
  expect(stored.sort()).toEqual([
    'Buy compost, backlog',
    'Mend the fence, backlog',
    'Old hose, backlog, archived',
    'Plant tulipes à 球根, backlog',
    'Rake leaves, backlog, deleted',
    'Water the beds, completed',
  ]);
  expect((await server.task(renamed!.id)).due_date).toBe(renamed!.due_date);
  await expect.poll(told).toEqual([expect.anything(), `Clawtray is back online: ${pending} changes sent.`]);
});
