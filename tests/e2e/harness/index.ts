// Drives the real programs on a private desktop:
//
//   const desktop = await startDesktop();            // stopped when the test ends
//   const server = await desktop.server({ sample: true });
//   await desktop.cli('connect', server.url);
//   const window = await desktop.openWindow();
//   await window.click('[data-task-id]');
//   await desktop.tray.click('Sync now');
//
// To share one between the tests of a file, use `Desktop.start()` and `desktop.stop()` in hooks.

import { onTestFinished } from 'vitest';
import { Desktop, type DesktopOptions } from './desktop';

export { Desktop } from './desktop';
export { until } from './processes';
export { Server, type ServerTask } from './server';
export { Key, Window } from './window';

export async function startDesktop(options?: DesktopOptions): Promise<Desktop> {
  const desktop = await Desktop.start(options);
  desktop.useOpenGl();
  onTestFinished(() => desktop.stop());
  return desktop;
}
