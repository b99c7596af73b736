import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Key, startDesktop, until, type Desktop } from '../harness';
import { accessibilityFaults } from './app';

/** Answers the system's file dialog. */
async function chooseFile(desktop: Desktop, title: string, file: string): Promise<void> {
  const id = await until('the file dialog', async () => (await desktop.windowsTitled(title))[0]);
  await desktop.run('xdotool', 'windowactivate', '--sync', id, 'key', 'ctrl+l', 'ctrl+a', 'type', file);
  // It takes no Enter until it has looked at the folder.
  await desktop.closeWindow(title, 'Return');
}

test('work done locally is uploaded on connecting, which asks for a token and about another server', async () => {
  const desktop = await startDesktop();
  const server = await desktop.server({ flavour: 'later', token: 'letmein' });
  const window = await desktop.openWindow();
  await window.find('#workLocally');
  await window.screenshot('first-run');
  expect(await accessibilityFaults(window)).toEqual([]);
  await window.click('#workLocally');
  await window.find('#quickAdd');
  await window.screenshot('first-task');
  await window.type(`Made locally${Key.Enter}`);
  await window.find('[data-task-id]', 'Made locally');
  expect(await window.texts('#statusBadge, #syncBadge, #errorBanner')).toEqual(['Local only']);

  await window.click('nav button', 'Settings');
  await window.fill('#serverAddress', server.url + Key.Enter);
  await window.find('#serverToken:focus');
  await window.type(`letmein${Key.Enter}`);
  await window.find('main .callout', 'only in memory');
  await expect.poll(() => server.tasks()).toMatchObject([{ title: 'Made locally' }]);
  await window.find('#syncBadge', 'All changes synced');

  const other = await desktop.server({ seed: 2, sample: true });
  await window.fill('#serverAddress', other.url + Key.Enter);
  await window.click('main button', 'Switch to this server');
  await window.click('nav button', 'Website');
});

test('settings are stored', async () => {
  const desktop = await startDesktop();
  await desktop.cli('add', 'Mine', 'owner=Sam');
  const window = await desktop.openWindow();
  await window.click('nav button', 'Settings');
  await window.fill('#myName', 'Sam');
  await window.click('[role=switch]', 'Needs you');
  await window.click('#shortcut');
  await window.press(Key.Control, Key.Alt, 'j');
  await window.click('main button', 'Light');
  await window.find('#shortcut', 'J');
  await desktop.tray.quit();

  const again = await desktop.openWindow();
  await again.click('nav button', 'Needs you');
  await again.find('[data-theme=light] [data-task-id]', 'Mine');
  await again.click('nav button', 'Settings');
  await again.find('[role=switch][aria-checked=false]', 'Needs you');
  await again.find('#shortcut', 'J');
});

test('an import asks about dates and bad rows, can be undone, and is exported again', async () => {
  const desktop = await startDesktop();
  const [sheet, exported] = ['sheet.csv', 'out.json'].map((name) => path.join(desktop.home, name)) as [
    string,
    string,
  ];
  await writeFile(sheet, 'Title;Due date\nPay rent;01/02/2030\nBroken;someday\n');
  await desktop.cli('add', 'Already here');
  const window = await desktop.openWindow();
  const titles = async () => (await desktop.cli<{ title: string }[]>('list')).map(({ title }) => title);
  await window.click('nav button', 'Settings');
  await window.click('main button', 'Choose a file');
  await chooseFile(desktop, 'Import tasks', sheet);
  await window.click('dialog button', 'Day first');
  await window.find('dialog p', 'Line 3');
  await window.click('dialog button', 'Skip them');
  await window.click('#notices button', 'Undo');
  await expect.poll(titles).toEqual(['Already here']);
  await window.click('#notices button', 'Redo');

  await window.click('main button', 'JSON');
  await chooseFile(desktop, 'Export tasks', exported);
  await window.find('#notices div', 'Exported 2 tasks');
  expect(await readFile(exported, 'utf8')).toMatch(/Pay rent[^]*2030-02-01/);
});

test('the quick-add window adds a task and goes, and is ready again when called back', async () => {
  const desktop = await startDesktop();
  const window = await desktop.openWindow('--quick-add');
  await window.find('#quickAdd');
  await window.type('Call the bank fri !high');
  await window.find('#understood .chip', 'High');
  await window.screenshot('quick-add');
  expect(await accessibilityFaults(window)).toEqual([]);
  await window.press(Key.Enter);
  await expect.poll(() => desktop.windowsTitled('Quick add')).toEqual([]);
  expect(await desktop.cli('list')).toMatchObject([{ title: 'Call the bank', priority: 'high' }]);

  desktop.launch('--quick-add');
  await expect.poll(() => desktop.windowsTitled('Quick add')).toHaveLength(1);
  await window.find('#quickAdd:focus:placeholder-shown');
  await window.type('Half a thought');
  await window.press(Key.Escape);
  await expect.poll(() => desktop.windowsTitled('Quick add')).toEqual([]);
  const kept = `return (await __TAURI_INTERNALS__.invoke('call', { call: { command: 'unfinishedLine' } })).value`;
  await expect.poll(() => window.run(kept)).toBe('Half a thought');
  await window.send('POST', '/refresh', {});
  await expect.poll(() => window.text('#quickAdd')).toBe('Half a thought');
});

test('an import says what it left out', async () => {
  const desktop = await startDesktop();
  const sheet = path.join(desktop.home, 'sheet.csv');
  await writeFile(sheet, 'Title,Colour\nPaint the gate,green\n');
  await desktop.cli('add', 'Already here');
  const window = await desktop.openWindow();
  await window.click('nav button', 'Settings');
  await window.click('main button', 'Choose a file');
  await chooseFile(desktop, 'Import tasks', sheet);
  await window.find('dialog p', 'Colour');
  await window.screenshot('import-warnings');
  await window.click('dialog button', 'Undo the import');
  await expect.poll(() => desktop.cli('list')).toMatchObject([{ title: 'Already here' }]);

  await window.click('main button', 'Choose a file');
  await chooseFile(desktop, 'Import tasks', sheet);
  await window.find('dialog p', 'Colour');
  await desktop.cli('add', 'Added meanwhile');
  await window.click('dialog button', 'Undo the import');
  await expect.poll(() => window.text('dialog')).toContain('other edits since');
  expect(await desktop.cli('list')).toHaveLength(3);
});

test('Ctrl+Q quits, and what was left in quick add is there the next time', async () => {
  const desktop = await startDesktop({ trayHost: false });
  await desktop.cli('add', 'Already here');
  const window = await desktop.openWindow();
  await window.click('#newTask');
  await window.fill('#quickAdd', 'Half a thought');
  // WebDriver may lose the app before it has answered.
  await window.press(Key.Control, 'q').catch(() => {});
  await until('the app to quit', async () => !(await desktop.tray.isThere()));

  const again = await desktop.openWindow();
  await again.click('#newTask');
  await expect.poll(() => again.text('#quickAdd')).toBe('Half a thought');
});
