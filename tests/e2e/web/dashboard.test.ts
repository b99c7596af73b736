import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Key, startDesktop, until, type Desktop } from '../harness';

const TITLE = 'Web dashboard';
const BAR = 'clawtray-bar';
const TOKEN = 'the-users-own-token';

async function connected(options?: { keyring: boolean }) {
  const desktop = await startDesktop(options);
  const server = await desktop.server({ flavour: 'later', token: TOKEN, timeZone: 'Europe/Berlin' });
  const project = await server.addProject('Garden');
  await server.addTask(project, { title: 'Water', due_date: '2027-03-01', recurrence_rule: 'weekly' });
  await server.addTask(project, { title: 'Prune' });
  desktop.env.CLAWTRAY_TOKEN = TOKEN;
  await desktop.cli('connect', server.url);
  return { desktop, server };
}

/** A script that is running when the page reloads never answers, so each gets a limit and is tried again. */
async function drive(desktop: Desktop) {
  const window = await desktop.openWindow('--web');
  await window.send('POST', '/timeouts', { script: 5_000 });
  return window;
}

async function openDashboard(desktop: Desktop) {
  const window = await drive(desktop);
  await window.find('li', 'Water');
  return window;
}

async function quit(desktop: Desktop) {
  await desktop.tray.quit();
  await expect.poll(() => desktop.windowsTitled(TITLE)).toEqual([]);
}

const isListening = (origin: string) =>
  fetch(origin).then(
    () => true,
    () => false,
  );

test('tasks are added, completed and moved offline after a restart, and reach the server', async () => {
  const { desktop, server } = await connected();
  let window = await openDashboard(desktop);
  expect(await desktop.windowsTitled('Clawtray')).toEqual([]);
  await window.click('#agents');
  await window.find('output', 'org/agents: 200');
  await window.run(`localStorage.setting = 'kept'`);
  await server.cut();
  await expect.poll(() => window.text(BAR)).toMatch(/^Offline.* Data from .* ago/);
  await quit(desktop);

  window = await openDashboard(desktop);
  expect(await window.run('return localStorage.setting')).toBe('kept');
  await window.fill('input', `Sow${Key.Enter}`);
  await window.click('button', 'Move Prune');
  await window.find('li', 'Prune: review');
  await window.run('globalThis.isFirstLoad = true');
  await window.click('button', 'Complete Water');
  await until('the reload', () => window.run('return !globalThis.isFirstLoad'));
  const shown = ['Water: completed', 'Prune: review', 'Sow: backlog', 'Water: backlog'];
  await expect.poll(() => window.texts('li span')).toEqual(shown);
  await window.click('#agents');
  await window.find('output', 'org/agents: 200');
  await window.click('#heartbeat');
  await window.find('output', 'will not be sent later');
  await window.click('#approvals');
  await expect.poll(() => window.text(BAR)).toMatch(/4 changes waiting.*never opened online/);
  await window.screenshot('web-offline');
  await window.click('a', 'Reports');
  await window.find('h1', 'has not been opened online yet');
  await window.screenshot('web-never-seen');

  await server.restore();
  await window.find('h1', 'Reports');
  await expect.poll(() => desktop.tray.status()).toBe('Online · All changes synced');
  const tasks = (await server.tasks()).map((task) => `${task.title}: ${String(task.status)}`);
  expect(tasks.sort()).toEqual(shown.sort());
  const dates = (await server.tasks()).flatMap((task) => task.due_date ?? []);
  expect(dates).toEqual(['2027-02-28T23:00:00.000Z', '2027-03-07T23:00:00.000Z']);
  expect(await window.text(BAR)).toBe('');
});

test('the page has no token, no secret and no command, and always believes that it is online', async () => {
  const { desktop } = await connected();
  const window = await openDashboard(desktop);
  const known = 'return [document.documentElement.outerHTML, __DASHBOARD_AUTH_TOKEN__].join()';
  expect(await window.run(known)).not.toContain(TOKEN);
  expect(await window.run('return [document.cookie, document.referrer, location.search]')).toEqual([
    '',
    '',
    '',
  ]);

  const commands = [
    ['call', { call: { command: 'status' } }],
    ['plugin:event|listen', { event: 'engine', target: { kind: 'Any' }, handler: 1 }],
    ['plugin:dialog|message', { message: 'Hello' }],
  ];
  for (const command of commands) {
    await expect(window.run('await __TAURI_INTERNALS__.invoke(...args)', ...command)).rejects.toThrow(
      /not allowed/,
    );
  }

  const hearsOffline = `let heard = false;
    addEventListener('offline', () => (heard = true));
    dispatchEvent(new Event('offline'));
    return [heard, navigator.onLine]`;
  expect(await window.run(hearsOffline)).toEqual([false, true]);
});

test('another program on this machine gets no cookie, and links to it open in the browser', async () => {
  const { desktop } = await connected();
  const [bin, opened] = ['bin', 'opened'].map((name) => path.join(desktop.home, name)) as [string, string];
  await mkdir(bin);
  await writeFile(path.join(bin, 'xdg-open'), `#!/bin/sh\necho "$1" >> ${opened}\n`, { mode: 0o755 });
  desktop.env.PATH = `${bin}:${desktop.env.PATH}`;
  const received: unknown[] = [];
  const other = createServer((request, reply) => {
    received.push([request.url, request.headers.cookie]);
    reply.setHeader('access-control-allow-origin', '*').end();
  }).listen(0, '127.0.0.1');
  await once(other, 'listening');
  onTestFinished(() => void other.close());
  const url = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;

  const window = await openDashboard(desktop);
  await window.run(
    `document.body.insertAdjacentHTML('beforeend', args[1]);
    await document.querySelector('img').decode().catch(() => {});
    await fetch(args[0] + '/fetched');`,
    url,
    `<img src="${url}/image"><a href="${url}/here">Here</a> <a href="${url}/new" target="_blank">New</a>
     <a href="/reports" target="_blank">Own</a>`,
  );
  for (const link of ['Here', 'New', 'Own']) await window.click('a', link);

  await window.find('h1', 'Reports');
  await expect
    .poll(async () => (await readFile(opened, 'utf8')).trim().split('\n').sort())
    .toEqual([`${url}/here`, `${url}/new`]);
  expect(received).toEqual([['/fetched', undefined]]);
});

test('an upgraded server’s files are picked up as one set', async () => {
  const { desktop, server } = await connected();
  await openDashboard(desktop);
  await quit(desktop);
  await server.order('upgrade');
  await server.order('latency 400');

  const window = await drive(desktop);
  await window.find('h1', 'edition 2');
  await window.find('li', 'Water');
  expect(await window.run('return [...editions]')).toEqual([2]);
});

test('the gateway listens only while the window is open, and the window closes with a change of server', async () => {
  const { desktop } = await connected();
  const window = await openDashboard(desktop);
  const origin = await window.run<string>(`document.onvisibilitychange = () =>
      fetch('/api/tasks', { method: 'POST', body: '{"title": "Sent while closing"}' });
    return origin`);
  expect((await fetch(origin)).status).toBe(403);
  await desktop.closeWindow(TITLE);
  await expect.poll(() => isListening(origin)).toBe(false);
  expect(await desktop.cli('list', '--search', 'closing')).toHaveLength(1);

  await desktop.tray.click(TITLE);
  await expect.poll(() => desktop.windowsTitled(TITLE)).toHaveLength(1);
  expect(await isListening(origin)).toBe(true);

  await desktop.cli('connect', (await desktop.server({ flavour: 'later', token: TOKEN, sample: true })).url);
  await expect.poll(() => desktop.windowsTitled(TITLE)).toEqual([]);
  await expect.poll(() => isListening(origin)).toBe(false);
});

test('with no server it says so, and opens the main window', async () => {
  const desktop = await startDesktop();
  desktop.launch('--web');
  await expect.poll(() => desktop.notifications()).toEqual([expect.stringContaining('No server is set')]);
  await expect.poll(() => desktop.windowsTitled('Clawtray')).toHaveLength(1);
});

test('the sidebar and the palette open it', async () => {
  const { desktop } = await connected();
  const main = await desktop.openWindow();
  await main.click('nav button', TITLE);
  await desktop.closeWindow(TITLE);

  await main.click('[aria-label="Command palette"]');
  await main.type(TITLE);
  await main.click('[role=option]', TITLE);
  await expect.poll(() => desktop.windowsTitled(TITLE)).toHaveLength(1);
});

// WebDriver can't reach a window with ephemeral storage, so this one types as a user would.
test('encryption closes the window, and from then on it leaves nothing readable', async () => {
  const { desktop, server } = await connected({ keyring: true });
  // Browser storage holds text as UTF-16.
  const secrets = ['Prune', 'Stand-in dashboard'].map((text) => [...text].join('\\x00?')).join('|');
  const readable = () => desktop.run('sh', '-c', 'grep -rlaP "$0" "$1" || true', secrets, desktop.home);
  desktop.launch('--web');
  await expect.poll(readable).toContain('webview-web');

  await desktop.cli('encryption', 'on');
  await expect.poll(() => desktop.windowsTitled(TITLE)).toEqual([]);
  await expect.poll(readable).toBe('');

  await until('a task typed into the page', async () => {
    await desktop.tray.click(TITLE);
    await desktop.run('xdotool', 'key', 'x', 'Return');
    return (await server.tasks()).some((task) => task.title === 'x');
  });
  await quit(desktop);
  expect(await readable()).toBe('');
});
