// Pulling and replaying.

import { Desktop } from '../e2e/harness/desktop';
import { until } from '../e2e/harness/processes';
import { median, time, type Measure, type Result } from './report';
import { openTimed } from './window';

export const pull: Measure = {
  name: 'pull',
  async each(data) {
    const { desktop, server } = data;
    if (!server) return [];
    const list = `${server.directUrl}/api/tasks/all?include_archived=true&include_deleted=true`;
    const download = await time(3, async () => (await fetch(list)).arrayBuffer());
    const firstPulls = async (how: string, pull: () => Promise<number[]>): Promise<Result> => {
      const samples = [];
      for (let n = 0; n < 3; n++) {
        const connected = (): Promise<unknown> => desktop.cli('connect', server.directUrl);
        samples.push(...(await data.inNewFolder(() => connected().then(pull))));
      }
      const floor = { name: 'bare download', value: median(download) };
      return { name: `First pull (${how})`, samples, floor, target: '≤ 3×' };
    };
    const inTheTray = async (): Promise<number[]> => {
      const app = desktop.launch('--tray');
      await desktop.tray.pid();
      const isDone = async (): Promise<boolean> => (await desktop.tray.status())?.endsWith('synced') ?? false;
      const samples = await time(1, () => until('the first pull', isDone));
      await desktop.tray.quit();
      await app.exited;
      return samples;
    };
    const inTheWindow = async (): Promise<Result[]> => {
      await desktop.cli('connect', server.directUrl);
      const window = await openTimed(data);
      const { edits, pages } =
        await window.run<Record<'edits' | 'pages', number[]>>('return bench.duringPull()');
      await desktop.tray.quit();
      return [
        { name: 'A write from the window, during the first pull', samples: edits },
        { name: 'A page of rows, during the first pull', samples: pages },
      ];
    };
    return [
      await firstPulls('CLI, with its backup', () => time(1, () => desktop.cli('sync'))),
      await firstPulls('tray', inTheTray),
      // A shorter pull is over before the window is up.
      ...(data.size >= 100_000 ? await data.inNewFolder(inTheWindow) : []),
      {
        name: 'Sync with nothing new (CLI)',
        samples: await time(20, () => desktop.cli('sync')),
        target: 'as at 1,000',
      },
    ];
  },
};

const EDITS = 1_000;
/** The serial loop is timed on this many requests, and scaled. */
const SERIAL_EDITS = 100;

export const replay: Measure = {
  name: 'replay',
  async once() {
    const desktop = await Desktop.start();
    try {
      const server = await desktop.server({ generate: 2 * EDITS });
      await desktop.cli('connect', server.url);
      await desktop.cli('sync');
      const tasks = await desktop.cli<{ id: string }[]>('list', '--limit', String(EDITS));
      const editAll = async (title: string): Promise<void> => {
        for (const { id } of tasks) await desktop.cli('edit', id, `title=${title}`);
      };
      await server.order('latency 50');
      const serial = await time(SERIAL_EDITS, (n) =>
        server.call('PATCH', `/tasks/${tasks[n]!.id}`, { priority: 'low' }),
      );
      const against = { floor: { name: 'serial loop', value: median(serial) * EDITS }, target: '≤ 0.1×' };
      const results: Result[] = [];

      await editAll('From the command line');
      results.push({
        name: 'Replay 1,000 edits at +50 ms (CLI)',
        samples: await time(1, () => desktop.cli('sync')),
        ...against,
      });

      await server.cut();
      await editAll('From the tray');
      desktop.launch('--tray');
      await until('the app', async () => (await desktop.tray.status())?.startsWith('Offline'));
      await server.restore();
      const samples = await time(1, async () => {
        await desktop.tray.click('Sync now');
        await until('the replay', async () => (await desktop.tray.status())?.endsWith('All changes synced'));
      });
      return [...results, { name: 'Replay 1,000 edits at +50 ms (tray)', samples, ...against }];
    } finally {
      await desktop.stop();
    }
  },
};
