import { expect, test } from 'vitest';
import { Key, startDesktop, type Desktop, type Window } from '../harness';
import { expectMirrored, filesHolding, openReady, titles } from './support';

const MARKER = 'zanzibarquokka';
const PASSPHRASE = 'seven green gates';

async function openWithMarker(desktop: Desktop): Promise<Window> {
  await desktop.cli('add', `${MARKER} 球根`);
  await desktop.cli('backup', 'now');
  const window = await openReady(desktop);
  await expect
    .poll(async () => (await filesHolding(desktop, MARKER)).join())
    .toMatch(/^(?=.*backups)(?=.*indexeddb)(?=.*localstorage)/i);
  return window;
}

async function expectSealed(desktop: Desktop, window: Window) {
  const sealed = `return 'sealed' in JSON.parse(localStorage.projectDashboardState ?? '{}')`;
  await expect.poll(() => window.run(sealed)).toBe(true);
  await expectMirrored(window, await titles(window));
  expect(await filesHolding(desktop, MARKER)).toEqual([]);
}

test('a passphrase set in Settings leaves nothing readable, and unlocks the next start', async () => {
  const desktop = await startDesktop();
  let window = await openWithMarker(desktop);

  await window.click('nav button', 'Settings');
  await window.run(`document.querySelector('[aria-label=Backups]').scrollIntoView()`);
  await window.screenshot('safety-settings');
  await window.click('[aria-label=Encryption] [role=switch]');
  await window.click('dialog .segmented > *', 'Passphrase');
  await window.fill('#protection [aria-label=Passphrase]', PASSPHRASE);
  await window.fill('#protection [aria-label="Once more"]', PASSPHRASE);
  await window.press(Key.Enter);
  await window.find('#recoveryKey code');
  await window.screenshot('recovery-key');
  const recoveryKey = await window.text('#recoveryKey code');
  await window.click('#recoveryKey button', 'I have kept it');
  await window.run(`await StateManager.addTask(args[0])`, `${MARKER} again`);
  await expectSealed(desktop, window);
  await desktop.tray.quit();
  expect(await filesHolding(desktop, MARKER)).toEqual([]);

  window = await desktop.openWindow();
  await window.fill('#unlock input', 'not the passphrase');
  await window.press(Key.Enter);
  await window.find('#unlock [role=alert]', 'not the passphrase');
  await window.screenshot('unlock');
  expect(await desktop.tray.status()).toMatch(/^Locked/);
  await window.fill('#unlock input', recoveryKey);
  await window.press(Key.Enter);
  await window.find('[data-task-id]', MARKER);
  await expect.poll(() => desktop.tray.status()).toBe('Local only');
});

test('the app follows a switch by the command line, and waits for a keyring that starts late', async () => {
  const desktop = await startDesktop();
  const keyring = await desktop.unlockKeyring();
  let window = await openWithMarker(desktop);

  await desktop.cli('encryption', 'on');
  await window.run(`await StateManager.addTask(args[0])`, `${MARKER} again`);
  await expectSealed(desktop, window);
  expect(await desktop.cli('list')).toHaveLength(2);
  await desktop.tray.quit();
  await keyring.kill('SIGTERM');

  window = await desktop.openWindow();
  await window.find('#unlock', 'no keyring is running');
  await desktop.unlockKeyring();
  await window.find('[data-task-id]', 'again');
  await expectSealed(desktop, window);

  await desktop.cli('encryption', 'off');
  await expect.poll(async () => (await filesHolding(desktop, MARKER)).join()).toMatch(/indexeddb/i);
});
