// Memory, and processor time while idle.

import { setTimeout as pause } from 'node:timers/promises';
import type { Desktop } from '../e2e/harness/desktop';
import { program, until } from '../e2e/harness/processes';
import { Dataset } from './datasets';
import type { Measure, Result } from './report';
import { memory, processorTime } from './usage';

/** Two of the app's 30-second checks. The window is released a minute after closing. */
const MINUTE = 62_000;

async function memoryOf(data: Dataset, name: string, ...args: string[]): Promise<number> {
  const app = data.desktop.spawn(program(name), ...args);
  await data.untilIdle();
  const used = memory(app.pid);
  await data.desktop.tray.quit();
  return used;
}

export const resources: Measure = {
  name: 'memory',
  async each(data) {
    const compare = async (name: string, allowance: number, ...args: string[]): Promise<Result> => {
      const floor = { name: 'empty app', value: await memoryOf(data, 'examples/empty-app', ...args) };
      const samples = [await memoryOf(data, 'clawtray', ...args)];
      return { name: `Memory ${name}`, samples, unit: 'MiB', floor, target: `≤ floor + ${allowance}` };
    };
    // The first GTK program on a display loads OpenGL to choose its visuals, which would swell the first floor.
    await memoryOf(data, 'examples/empty-app', '--tray');
    return [
      await compare('in the tray', 15, '--tray'),
      ...(await data.inEachRenderer((renderer) => compare(`with the window open${renderer}`, 60))),
    ];
  },
};

const INCOMING = 100_000;
const AT_A_TIME = 2_000;

async function changeOnServer(desktop: Desktop, data: Dataset, ids: string[], round: number): Promise<void> {
  const title = `Changed in round ${round}`;
  for (let n = 0; n < ids.length; n += 20) {
    await Promise.all(
      ids.slice(n, n + 20).map((id) => data.server!.call('PATCH', `/tasks/${id}`, { title })),
    );
  }
  await desktop.tray.click('Sync now');
  await until('the changes', async () => (await desktop.cli('show', ids.at(-1)!)).title === title);
}

export const idle: Measure = {
  name: 'idle',
  async once() {
    const data = await Dataset.generated(100_000);
    const { desktop } = data;
    try {
      const app = desktop.launch('--tray');
      await data.untilIdle();
      const before = processorTime(app.pid);
      await pause(MINUTE);
      const share = ((processorTime(app.pid) - before) / MINUTE) * 100;

      const ids = (await desktop.cli<{ id: string }[]>('list', '--limit', String(AT_A_TIME))).map(
        ({ id }) => id,
      );
      const used = [];
      for (let round = 0; round < INCOMING / AT_A_TIME; round++) {
        await changeOnServer(desktop, data, ids, round);
        used.push(memory(app.pid));
      }

      desktop.launch();
      await until('the window', async () => (await desktop.windowsTitled('Clawtray'))[0]);
      await data.untilIdle();
      const open = memory(app.pid);
      await desktop.closeWindow('Clawtray');
      await pause(MINUTE + 5_000);
      return [
        { name: 'Idle in the tray, 100,000 tasks', samples: [share], unit: '% of a core', target: '< 0.1' },
        {
          name: 'Memory after 100,000 incoming changes',
          samples: used.slice(-1),
          unit: 'MiB',
          floor: { name: 'after 10,000', value: used[4]! },
          target: 'flat',
        },
        {
          name: 'Memory a minute after closing the window',
          samples: [memory(app.pid)],
          unit: 'MiB',
          floor: { name: 'while open', value: open },
        },
      ];
    } finally {
      await desktop.stop();
    }
  },
};
