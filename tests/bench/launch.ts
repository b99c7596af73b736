// Starting the app, timed from the pixels on the screen. Under WebDriver a start takes longer than a user's.

import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { program } from '../e2e/harness/processes';
import type { Dataset } from './datasets';
import { median, type Measure } from './report';

const LAUNCHES = 7;
/** The window has been drawn once the pixels have stood still for this long. */
const STILL_MS = 700;
/** Lines of the screen that cross the first rows of the list, and the stretch of each that holds titles. */
const [LINES, LEFT, WIDTH] = [[300, 309, 318, 327], 400, 300];

/** Xvfb keeps its screen in a file, in the XWD format. */
function readPixels(screen: number): Buffer {
  const header = Buffer.alloc(100);
  readSync(screen, header, { position: 0 });
  const [length, bytesPerLine, colours] = [0, 48, 76].map((at) => header.readUInt32BE(at));
  const pixels = Buffer.alloc(LINES.length * WIDTH * 4);
  LINES.forEach((line, n) => {
    const position = length! + colours! * 12 + line * bytesPerLine! + LEFT * 4;
    readSync(screen, pixels, { offset: n * WIDTH * 4, length: WIDTH * 4, position });
  });
  return pixels;
}

/** From starting the program until those pixels are what they then stay. */
async function launchTime({ desktop }: Dataset, name: string): Promise<number> {
  const screen = openSync(path.join(desktop.home, 'Xvfb_screen0'), 'r');
  const started = performance.now();
  const app = desktop.spawn(program(name));
  let [pixels, changed] = [readPixels(screen), started];
  const isBlank = (): boolean => pixels.subarray(4).equals(pixels.subarray(0, -4));
  while (isBlank() || performance.now() - changed < STILL_MS) {
    if (performance.now() - started > 30_000) throw new Error(`${name} drew nothing`);
    await pause(3);
    const now = readPixels(screen);
    if (!now.equals(pixels)) [pixels, changed] = [now, performance.now()];
  }
  await desktop.tray.quit();
  await app.kill();
  closeSync(screen);
  return changed - started;
}

export const launch: Measure = {
  name: 'launch',
  async each(data) {
    return data.inEachRenderer(async (renderer) => {
      const [samples, empty] = [[], []] as [number[], number[]];
      for (let n = 0; n < LAUNCHES; n++) {
        samples.push(await launchTime(data, 'clawtray'));
        empty.push(await launchTime(data, 'examples/empty-app'));
      }
      const floor = { name: 'empty window', value: median(empty) };
      return { name: `Launch to first rows${renderer}`, samples, floor, target: '≤ 1.25×' };
    });
  },
};
