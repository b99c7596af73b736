import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { expect } from 'vitest';
import type { Desktop, Window } from '../harness';

export async function openReady(desktop: Desktop): Promise<Window> {
  const window = await desktop.openWindow();
  await window.find('main, #firstRun');
  return window;
}

export const titles = (window: Window) =>
  window.run<string[]>('return (await StateManager.getState()).tasks.map((task) => task.title).sort()');

/** Waits until IndexedDB has exactly these tasks. */
export async function expectMirrored(window: Window, wanted: string[]) {
  const mirrored = `return (await idb.getAll('tasks')).flatMap((task) => task.title ?? []).sort()`;
  await expect.poll(() => window.run(mirrored).catch(String)).toEqual(wanted);
}

export async function loseDatabase({ dataDir }: Desktop) {
  for (const name of ['clawtray.db', 'clawtray.db-wal', 'clawtray.db-shm', 'backups'])
    await rm(path.join(dataDir, name), { force: true, recursive: true });
}

/** The files under the data folder that hold `text`, in UTF-8 or UTF-16. */
export async function filesHolding({ dataDir }: Desktop, text: string): Promise<string[]> {
  const found = [];
  for (const name of await readdir(dataDir, { recursive: true })) {
    const bytes = await readFile(path.join(dataDir, name)).catch(() => Buffer.alloc(0));
    if (bytes.includes(text) || bytes.includes(Buffer.from(text, 'utf16le'))) found.push(name);
  }
  return found;
}
