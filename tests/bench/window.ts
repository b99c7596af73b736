// The window: editing, searching, switching and scrolling.

import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Window } from '../e2e/harness/window';
import type { Dataset } from './datasets';
import { mean, median, type Measure, type Result } from './report';

const WORDS = ['deploy', 'review', 'backup', 'slow', 'in production', 'release 19', '一'];
const TYPED = WORDS.flatMap((word) => [...word].map((_, n) => word.slice(0, n + 1))).filter(
  (text) => !text.endsWith(' '),
);

const thrice = (key: string, values: string[]): object[] =>
  [...values, ...values, ...values].map((value) => ({ [key]: value }));
const SWITCHES = {
  'Switch view': thrice('view', ['board', 'timeline', 'list']),
  Filter: thrice('filter', ['pending', 'completed', 'overdue', 'needs_you', 'no_due_date', 'all']),
  Sort: thrice('sort', ['alpha', 'due', 'priority', 'updated', 'oldest', 'newest']),
  Group: thrice('grouping', ['status', 'project', 'owner', 'due', 'none']),
};

async function typingAndScrolling(
  window: Window,
  data: Dataset,
  command: number,
  when = '',
): Promise<Result[]> {
  const frames = data.size > 10_000 ? '33 ms' : '16 ms';
  const query = median(await data.floor('query', ...TYPED.map((text) => text.split(' ')[0]!)));
  const results: Result[] = [
    {
      name: `Keystroke to rows${when}`,
      samples: await window.run('return bench.keystrokes(args[0])', TYPED),
      floor: { name: 'query + command', value: query + command },
      target: `≤ 2×, ${frames}`,
    },
  ];
  for (const view of when ? ['list'] : ['board', 'timeline', 'list']) {
    if (!when) await window.run('await bench.switches([args[0]])', { view });
    const samples = await window.run<number[]>('return bench.scroll()');
    results.push({
      name: `Script task, scrolling the ${view}${when} (longest ${Math.max(...samples).toFixed(0)})`,
      samples,
      target: '≤ 16 ms',
    });
  }
  return results;
}

export async function openTimed({ desktop }: Dataset): Promise<Window> {
  const window = await desktop.openWindow();
  await window.find('[data-task-id]');
  await window.run(await readFile(path.join(import.meta.dirname, 'in-page.js'), 'utf8'));
  return window;
}

export const edit: Measure = {
  name: 'edit',
  async each(data) {
    const window = await openTimed(data);
    await data.untilIdle();
    // The page's clock counts whole milliseconds, so a median of such short times would be too coarse.
    const inFives = async (script: string): Promise<number[]> => {
      const times = await window.run<number[]>(script);
      return Array.from({ length: times.length / 5 }, (_, n) => mean(times.slice(n * 5, n * 5 + 5)));
    };
    const command = median(await inFives('return bench.pacedPings()'));
    const samples = await inFives('return bench.edits()');
    await data.desktop.tray.quit();
    const floor = { name: 'commit + command', value: median(await data.floor('commit', '25')) + command };
    return [{ name: 'Edit to on disk', samples, floor, target: '≤ 2×' }];
  },
};

export const window: Measure = {
  name: 'window',
  async each(data) {
    // The IndexedDB mirror starts empty, so that the first measures are taken while it fills.
    await data.desktop.run('rm', '-rf', path.join(data.desktop.dataDir, 'webview'));
    const window = await openTimed(data);
    const ping = async (): Promise<number> => median(await window.run('return bench.pings()'));
    const results = await typingAndScrolling(window, data, await ping(), ', mirror filling');
    await data.untilIdle();

    const command = await ping();
    results.push(...(await typingAndScrolling(window, data, command)));
    const floor = {
      name: 'query + command',
      value: median(await data.floor('query', ...Array<string>(20).fill(''))) + command,
    };
    for (const [name, states] of Object.entries(SWITCHES)) {
      const samples = await window.run<number[]>('return bench.switches(args[0])', states);
      results.push({ name, samples, floor, target: `≤ 2×, ${data.size > 10_000 ? 33 : 16} ms` });
    }
    await data.desktop.tray.quit();
    return results;
  },
};
