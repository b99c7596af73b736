import { expect, test } from 'vitest';
import { Key } from '../harness';
import { accessibilityFaults, row, useApp } from './app';

const app = useApp();

test('offline, changes wait in plain words, can be discarded, and are not called synced', async () => {
  const { window } = app;
  const [kept, dropped] = await app.seed('Kept', 'Dropped');
  await app.goOffline();
  await window.click(`${row(kept)} .tick`);
  await window.click(`${row(dropped)} .tick`);
  await app.sees('#waiting', '2 changes waiting');
  expect(await window.text('footer')).not.toMatch(/All changes synced|Sync now|error/);

  await window.click('#statusBadge');
  await app.sees('dialog', /Offline[^]*Pending operations\s+2/);
  await window.click('dialog button', 'Try now');
  await window.click('dialog button', 'Open the Sync centre');
  await app.sees('#errorBannerMessage', /\w/);
  await window.click('#errorBanner button', 'Dismiss');
  await app.sees('#errorBanner', /^$/);
  await app.sees('[data-change]', /Complete “Kept”[^]*Next try when the server is back/);
  await window.click('[data-change]:last-child button', 'Discard');
  await window.click('dialog button', 'Discard');
  await app.sees('#waiting', '1 change waiting');

  await app.goOnline();
  await window.click('#syncNow');
  await app.sees('#syncBadge', 'All changes synced');
  await app.sees('#syncBadge', /^$/);
  await app.stores(kept, { status: 'completed' });
  await app.stores(dropped, { status: 'backlog' });
});

test('a refused change shows its reason, and can be edited and retried', async () => {
  const { window, server } = app;
  const [task, blocker] = await app.seed('Start me', 'Blocker');
  await app.goOffline();
  await window.type('js');
  await app.pick('in progress');
  await app.sees('#waiting', '1 change waiting');
  // The server stores a dependency, and then answers with an error.
  await server.call('POST', `/tasks/${task.id}/dependencies`, { add: [blocker.id] }).catch(() => {});
  await app.stores(task, { dependency_ids: [blocker.id] });
  await app.goOnline();
  await app.sees('#syncBadge', 'Sync error occurred');
  await app.sees('#errorBannerMessage', 'Start me');

  await window.click('#waiting');
  await app.sees('[data-change=error] .problem', 'depends on');
  await window.screenshot('sync-failed');
  expect(await accessibilityFaults(window)).toEqual([]);
  await window.click('[data-change] button', 'Edit');
  await app.sees('#taskSync', 'A change failed');
  await app.agentEdits(blocker, { status: 'completed' });
  await window.click('#detail [data-change] button', 'Retry');
  await app.stores(task, { status: 'in_progress' });
  await app.sees('#errorBanner', /^$/);
});

test('with the strategy “ask”, a conflict is decided field by field, and the loser can be restored', async () => {
  const { window, server } = app;
  const [task] = await app.seed('Before');
  await window.click('nav button', 'Settings');
  await window.click('main button', 'Ask me');
  await app.goOffline();
  await app.desktop.cli('edit', task.id, 'title=Mine', 'priority=high');
  await server.call('PATCH', `/tasks/${task.id}`, { title: 'Theirs', priority: 'low' });
  await app.goOnline();

  await window.click('nav button', 'Sync centre');
  await app.sees('[data-conflict=open] [aria-label=title] .value', 'Mine\nTheirs\nBefore');
  await window.click('[aria-label=title] button', 'Keep yours');
  await window.screenshot('sync-conflict');
  expect(await accessibilityFaults(window)).toEqual([]);
  await window.click('[aria-label=priority] button', 'Keep theirs');
  await app.stores(task, { title: 'Mine', priority: 'low' });
  // The page moves until the change has left the list above.
  await app.sees('main', /All changes synced[^]*Nothing is waiting[^]*Earlier conflicts/);
  await window.click('[data-conflict=settled] [aria-label=priority] button', 'Restore yours');
  await app.stores(task, { title: 'Mine', priority: 'high' });
});

test('an edit to a task deleted on the server waits for the user', async () => {
  const { window, server } = app;
  const [task] = await app.seed('Wanted');
  await app.goOffline();
  await window.type(`jrStill wanted${Key.Enter}`);
  await app.sees('#waiting', '1 change waiting');
  await server.call('DELETE', `/tasks/${task.id}`);
  await app.goOnline();
  await window.click('nav button', 'Sync centre');
  await window.click('[data-conflict=open] button', 'Restore with my edit');
  await app.stores(task, { title: 'Still wanted', deleted_at: null });
});
