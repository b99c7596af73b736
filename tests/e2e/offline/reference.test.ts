// The parts of the web dashboard's offline layer that our own window seldom or never uses.

import { expect, test } from 'vitest';
import { Key, startDesktop } from '../harness';
import { openReady } from './support';

test('the badges, Sync now and the error banner follow the connection', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server({ sample: true });
  await desktop.cli('connect', server.url);
  await desktop.cli('sync');
  const window = await openReady(desktop);
  const colour = (badge = 'statusBadge') => window.run(`return getComputedStyle(${badge}).backgroundColor`);
  await expect.poll(colour).toBe('rgb(32, 178, 108)');

  await server.order('latency 5000');
  await window.click('#syncNow');
  const during = `return [document.querySelector('#syncBadge')?.innerText.trim(), syncNow.disabled]`;
  await expect.poll(() => window.run(during)).toEqual(['Syncing changes…', true]);
  expect(await colour('syncBadge')).toBe('rgb(245, 158, 11)');
  await window.click('#statusBadge');
  await expect.poll(() => window.text('dialog')).toMatch(/Syncing\s+Yes/);
  await window.type(Key.Escape);
  await server.cut();
  await expect.poll(colour).toBe('rgb(239, 68, 68)');
  await expect.poll(() => colour('syncBadge')).toBe('rgb(239, 68, 68)');
  await window.click('#errorBanner button', 'Dismiss');
  await expect.poll(() => window.texts('#errorBanner')).toEqual([]);

  await server.order('latency 0');
  await server.restore();
  const task = await desktop.cli('add', 'Refused', 'status=drafting');
  await expect.poll(() => window.text('#errorBannerMessage')).toContain('does not accept');
  await window.run(`window.retried = [];
    StateManager.syncManager.on('syncError', ({ item }) => retried.push(item?.subject))`);
  await window.click('#errorBanner button', 'Retry');
  await expect.poll(() => window.run('return retried')).toContain(task.id);
});

test('a conflict is announced and settled by task id, and a cleared queue waits for review', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  const { id } = await server.addTask(await server.addProject('Garden'), { title: 'Before' });
  await desktop.cli('connect', server.url);
  await desktop.cli('config', 'conflict-strategy', 'ask');
  await desktop.cli('sync');
  const window = await openReady(desktop);

  await server.call('PATCH', `/tasks/${id}`, { title: 'Theirs' });
  await window.run(
    `const sync = StateManager.syncManager, unheard = () => (window.heardAfterOff = true);
    sync.on('conflictDetected', unheard);
    sync.off('conflictDetected', unheard);
    await StateManager.updateTask(args[0], { title: 'Mine' }, { title: 'Before' })`,
    id,
  );
  await expect.poll(() => window.text()).toContain('Both versions are kept');
  expect(await window.run('return window.heardAfterOff === true')).toBe(false);
  await window.run(`await StateManager.syncManager.resolveConflict(args[0], 'client-wins')`, id);
  await expect.poll(() => server.task(id)).toMatchObject({ title: 'Mine' });
  await expect.poll(() => desktop.cli('status')).toMatchObject({ pending: 0 });

  await server.cut();
  const clear = `await StateManager.updateTask(args[0], { owner: 'main' });
    return StateManager.syncManager.clearQueue()`;
  expect(await window.run(clear, id)).toBe(1);
  expect(await desktop.cli('status')).toMatchObject({ pending: 0, recovered: 1 });
});

test('saved views, the rotating backup, IDBWrapper and CryptoUtils work from a script', async () => {
  const desktop = await startDesktop({ keyring: true });
  await desktop.cli('add', 'A task');
  const window = await openReady(desktop);

  const views = await window.run(`const { id } = await StateManager.addSavedView('Mine');
    await StateManager.setActiveSavedView(id);
    await StateManager.setState({ agentViewAgent: 'main' });
    const state = await StateManager.getState();
    return [(await StateManager.getSavedViews()).map((view) => view.name), state.activeSavedViewId === id, state.agentViewAgent]`);
  expect(views).toEqual([['Mine'], true, 'main']);

  const sorts = `return ['', '.backup'].map((key) => JSON.parse(localStorage['projectDashboardState' + key] ?? '{}').sort)`;
  await window.run(`await StateManager.setState({ sort: 'alpha' })`);
  await expect.poll(async () => (await window.run<string[]>(sorts))[0]).toBe('alpha');
  await window.run(`await StateManager.setState({ sort: 'due' })`);
  await expect.poll(() => window.run(sorts)).toEqual(['due', 'alpha']);

  const stored = await window.run(`await idb.add('apiCache', { url: '/a', timestamp: 1 });
    await idb.put('apiCache', { url: '/a', timestamp: 2 });
    const found = [(await idb.get('apiCache', '/a')).timestamp, (await idb.query('apiCache', 'timestamp', 2)).length];
    await idb.delete('apiCache', '/a');
    return [...found, (await idb.get('apiCache', '/a')) === undefined]`);
  expect(stored).toEqual([2, 1, true]);

  const sealed = await window.run(`await idb.initEncryption();
    const sealed = await CryptoUtils.encrypt({ id: 'x', title: 'Secret plans' });
    return [JSON.stringify(sealed).includes('Secret'), (await CryptoUtils.decrypt(sealed)).title]`);
  expect(sealed).toEqual([false, 'Secret plans']);
});

test('the state starts with the web dashboard’s defaults, and each of the five operations can be queued', async () => {
  const window = await openReady(await startDesktop());
  expect(await window.run('return StateManager.getState()')).toMatchObject({
    version: 3,
    theme: 'dark',
    filter: 'all',
    search: '',
    categoryFilter: 'all',
    sort: 'newest',
    view: 'list',
    agentViewAgent: null,
    project_id: null,
    categories: ['General'],
    tasks: [],
    lastSyncTime: null,
    savedViews: [],
    activeSavedViewId: null,
  });

  const queued = await window.run(`const sync = StateManager.syncManager;
    const { id } = await sync.queueOperation('create', null, { title: 'A' });
    await sync.queueOperation('update', id, { title: 'B' });
    for (const operation of ['ARCHIVE', 'RESTORE', 'delete']) await sync.queueOperation(operation, id);
    return (await sync.getPendingOperations()).filter(({ subject }) => subject === id).map(({ operation }) => operation)`);
  expect(queued).toEqual(['create', 'update', 'ARCHIVE', 'RESTORE', 'delete']);
});
