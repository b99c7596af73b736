import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startDesktop, until, type Desktop } from './harness';
import { program } from './harness/processes';

const TOKEN = 'a-token-that-must-not-be-stored';

async function connectWithToken(desktop: Desktop, url: string): Promise<string> {
  const connect = desktop.spawn(program('clawtray-cli'), 'connect', url, '--token-stdin');
  connect.process.stdin.end(`${TOKEN}\n`);
  expect(await connect.exited, connect.errors).toBe(0);
  return connect.errors;
}

function filesHolding(desktop: Desktop, text: string, folder: string): Promise<string> {
  return desktop
    .run('grep', '-rlD', 'skip', text, folder)
    .catch((error: { code: number }) => (error.code === 1 ? '' : 'grep failed'));
}

test('the token lives in the keyring, and a keyring that starts after the app is waited for', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server({ flavour: 'later', token: TOKEN });
  const keyring = await desktop.unlockKeyring();
  await connectWithToken(desktop, server.url);
  await keyring.kill('SIGTERM');
  await desktop.cli('add', 'Secret plans');

  desktop.launch('--tray');
  await expect.poll(() => desktop.tray.status()).toMatch(/^Token needed/);
  await desktop.unlockKeyring();

  await expect.poll(() => desktop.tray.status()).toBe('Online · All changes synced');
  expect(await server.tasks()).toMatchObject([{ title: 'Secret plans' }]);
  expect(await filesHolding(desktop, TOKEN, desktop.home)).toBe('');
  const logs = path.join(desktop.dataDir, 'logs');
  expect(await filesHolding(desktop, 'outage=Some(Token)', logs)).not.toBe('');
  expect(await filesHolding(desktop, 'Secret plans', logs)).toBe('');
  expect((await stat(desktop.dataDir)).mode & 0o077).toBe(0);
});

test('a keyring that is locked at login is used once it is unlocked', async () => {
  const desktop = await startDesktop({ keyring: true });
  const server = await desktop.server({ flavour: 'later', token: TOKEN });
  await connectWithToken(desktop, server.url);
  const login = ['/org/freedesktop/secrets/collection/login'];
  await desktop.bus.call(
    'org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    'org.freedesktop.Secret.Service.Lock',
    'ao',
    [login],
  );

  desktop.launch('--tray');
  await expect.poll(() => desktop.tray.status()).toMatch(/^Token needed/);
  await desktop.cli('add', 'Added meanwhile');
  await expect.poll(() => desktop.tray.status()).toMatch(/changes? waiting/);
  await desktop.answerKeyringDialog();

  await expect.poll(() => server.tasks()).toMatchObject([{ title: 'Added meanwhile' }]);
});

test('with no keyring the user is told that the token is not kept', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server({ flavour: 'later', token: TOKEN });
  expect(await connectWithToken(desktop, server.url)).toContain('no unlocked keyring');
  expect(await filesHolding(desktop, TOKEN, desktop.home)).toBe('');
});

test('Start at login in the tray menu writes and removes an entry that starts in the tray', async () => {
  const desktop = await startDesktop();
  const entry = path.join(desktop.home, '.config/autostart/Clawtray.desktop');
  desktop.launch('--tray');

  await desktop.tray.click('Start at login');
  await expect.poll(() => readFile(entry, 'utf8')).toMatch(/^Exec=.*clawtray"? --tray$/m);
  await desktop.tray.click('Start at login');
  await expect.poll(() => existsSync(entry)).toBe(false);
});

test('the window opens where it was left, but never off the screen', async () => {
  const desktop = await startDesktop();
  const open = () => {
    desktop.launch();
    return until('the window', async () => (await desktop.windowsTitled('Clawtray'))[0]);
  };
  const geometry = async (id: string) =>
    (await desktop.run('xdotool', 'getwindowgeometry', '--shell', id))
      .match(/(?<=(X|Y|WIDTH|HEIGHT)=)\S+/g)!
      .map(Number);
  const moveAndQuit = async (id: string, x: number) => {
    await desktop.run(
      'xdotool',
      'windowsize',
      '--sync',
      id,
      '900',
      '600',
      'windowmove',
      '--sync',
      id,
      String(x),
      '120',
    );
    const left = await geometry(id);
    await desktop.tray.quit();
    return left;
  };

  const left = await moveAndQuit(await open(), 210);
  const second = await open();
  await expect.poll(() => geometry(second)).toEqual(left);

  await moveAndQuit(second, 1400);
  const third = await open();
  await expect.poll(async () => (await geometry(third))[0]).toBeLessThan(1440 - 900 + 10);
});

test('doctor passes a healthy desktop, and says how to fix each thing on a bare one', async () => {
  type Checks = { name: string; result: string; fix: string | null }[];
  const verdicts = (checks: Checks) =>
    checks.map(({ name, result, fix }) => `${name} ${result}${fix ? ', with a fix' : ''}`);
  const desktop = await startDesktop({ keyring: true });
  const server = await desktop.server({ flavour: 'later', token: TOKEN });
  await connectWithToken(desktop, server.url);
  const all = ['database', 'server', 'token', 'keyring', 'tray', 'notifications'];
  expect(verdicts(await desktop.cli('doctor'))).toEqual(all.map((name) => `${name} ok`));

  desktop.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${desktop.home}/no-bus`;
  const doctor = desktop.spawn(program('clawtray-cli'), '--json', 'doctor');
  expect(verdicts(JSON.parse(await doctor.line()) as Checks)).toEqual([
    'database ok',
    'token problem, with a fix',
    'keyring warning, with a fix',
    'tray warning, with a fix',
    'notifications warning, with a fix',
  ]);
  expect(await doctor.exited).toBe(1);
});
