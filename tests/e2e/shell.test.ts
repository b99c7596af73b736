import { readFile, readdir } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { startDesktop, until } from './harness';

async function childProcesses(pid: number): Promise<string> {
  const threads = await readdir(`/proc/${pid}/task`);
  const lists = await Promise.all(
    threads.map((id) => readFile(`/proc/${pid}/task/${id}/children`, 'utf8').catch(() => '')),
  );
  return lists.join('').trim();
}

test('in the tray it syncs an edit from the command line, with no webview', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  const app = desktop.launch('--tray');
  expect(await desktop.tray.labels()).toEqual(
    expect.arrayContaining(['Local only', 'Open', 'Sync now', 'Quit']),
  );

  await desktop.cli('connect', server.url);
  await desktop.cli('add', 'Added at a terminal');

  await expect
    .poll(async () => (await server.tasks()).map((task) => task.title))
    .toEqual(['Added at a terminal']);
  await expect.poll(() => desktop.tray.status()).toBe('Online · All changes synced');
  expect(await childProcesses(app.pid)).toBe('');
  expect(await desktop.notifications()).toEqual([]);
  await desktop.tray.quit();
  expect(await app.exited).toBe(0);
});

test('the icon differs for synced, waiting, offline and needs-attention', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  await desktop.cli('connect', server.url);
  desktop.launch('--tray');
  const icons: string[] = [];
  const reach = async (status: RegExp) => {
    await expect.poll(() => desktop.tray.status()).toMatch(status);
    icons.push(
      await until('a new icon', async () =>
        [await desktop.tray.icon()].find((icon) => !icons.includes(icon)),
      ),
    );
  };

  await reach(/All changes synced/);
  await server.order('latency 1000');
  const task = await desktop.cli('add', 'Slow to arrive');
  await reach(/^(Online|Syncing) · \d changes? waiting/);
  await server.cut();
  await reach(/^Offline/);
  await server.order('latency 0');
  await server.restore();
  await desktop.cli('edit', task.id, 'status=drafting');
  await reach(/1 failed/);

  expect(new Set(icons).size).toBe(4);
  await expect
    .poll(() => desktop.notifications())
    .toContainEqual(expect.stringMatching(/^1 change could not be sent/));
});

test('a task that an agent hands over is in the menu and a notification, as plain text', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  const project = await server.addProject('Ops');
  await server.addTask(project, { title: 'Was in review all along', status: 'review' });
  await desktop.cli('connect', server.url);
  desktop.launch('--tray');
  await expect.poll(() => desktop.tray.labels()).toContain('• Was in review all along');

  await server.addTask(project, { title: '<b>R&D</b> plan_b', status: 'review' });
  await desktop.tray.click('Sync now');

  // A menu shows two underscores as one, and this notification daemon reads markup.
  await expect.poll(() => desktop.tray.labels()).toContain('• <b>R&D</b> plan__b');
  await expect
    .poll(() => desktop.notifications())
    .toEqual(['A task needs you: &lt;b&gt;R&amp;D&lt;/b&gt; plan_b']);
});

test('closing the window leaves the app in the tray, and a second launch brings it back', async () => {
  const desktop = await startDesktop();
  const first = desktop.launch();
  const id = await desktop.closeWindow('Clawtray');
  expect(await desktop.run('xprop', '-id', id, '_NET_WM_STATE')).not.toContain('HIDDEN');

  expect(await desktop.launch().exited).toBe(0);

  await expect.poll(() => desktop.windowsTitled('Clawtray')).toEqual([id]);
  expect(await desktop.tray.pid()).toBe(first.pid);
  await desktop.closeWindow('Clawtray');
  await desktop.tray.click('Open');
  await expect.poll(() => desktop.windowsTitled('Clawtray')).toEqual([id]);
});

test('with no tray host, --tray says how to open the app, closing only minimises, and --quit quits', async () => {
  const desktop = await startDesktop({ trayHost: false });
  const app = desktop.launch('--tray');
  await expect.poll(() => desktop.notifications()).toEqual([expect.stringContaining('start Clawtray again')]);

  desktop.launch();
  const id = await desktop.closeWindow('Clawtray');

  expect(await desktop.run('xprop', '-id', id, '_NET_WM_STATE')).toContain('_NET_WM_STATE_HIDDEN');
  desktop.launch('--quit');
  expect(await app.exited).toBe(0);
});

test('with no session bus, the window still opens and syncs', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  desktop.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${desktop.home}/no-bus`;
  await desktop.cli('connect', server.url);
  await desktop.cli('add', 'Sent without a tray');

  desktop.launch();

  await expect.poll(() => server.tasks()).toMatchObject([{ title: 'Sent without a tray' }]);
  await expect.poll(() => desktop.windowsTitled('Clawtray')).toHaveLength(1);
});

test('the global shortcut opens quick add and nothing else', async () => {
  const desktop = await startDesktop();
  desktop.launch('--tray');
  await desktop.tray.labels();

  await until('the quick-add box', async () => {
    await desktop.run('xdotool', 'key', 'ctrl+alt+space');
    return (await desktop.windowsTitled('Quick add')).length === 1;
  });

  expect(await desktop.windowsTitled('Clawtray')).toEqual([]);
});

test('a shortcut that another program holds is refused, and the old one still works', async () => {
  const desktop = await startDesktop();
  const window = await desktop.openWindow();
  const bind = (shortcut: string) => window.run('await StateManager.changeSettings(args[0])', { shortcut });
  await bind('Ctrl+Alt+J');
  // The window manager switches desktops with it.
  await expect(bind('Ctrl+Alt+ArrowLeft')).rejects.toThrow(/another program/);

  await until('the quick-add box', async () => {
    await desktop.run('xdotool', 'key', 'Num_Lock', 'ctrl+alt+j');
    return (await desktop.windowsTitled('Quick add')).length === 1;
  });
});

test('the page can run no inline script, reach no server and use no command but ours', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server();
  const window = await desktop.openWindow();

  const inline = `document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    return window.ran === true`;
  expect(await window.run(inline)).toBe(false);
  await expect(
    window.run(`await fetch(args[0], { mode: 'no-cors' })`, `${server.url}/api/health`),
  ).rejects.toThrow();
  const invoke = 'return __TAURI_INTERNALS__.invoke(...args)';
  expect(await window.run(invoke, 'call', { call: { command: 'ping' } })).toMatchObject({ command: 'ping' });
  await expect(window.run(invoke, 'plugin:dialog|open', {})).rejects.toThrow(/not allowed/);
  await expect(
    window.run(invoke, 'call', { call: { command: 'openLink', url: 'file:///' } }),
  ).rejects.toThrow(/Only web/);
});
