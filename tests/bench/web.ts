// The web dashboard through the gateway, against an empty app's window pointed straight at the server.

import { Desktop } from '../e2e/harness/desktop';
import { until } from '../e2e/harness/processes';
import type { Window } from '../e2e/harness/window';
import { median, type Measure } from './report';

const OPENINGS = 5;
const BATCHES = 30;
/** A page's clock counts whole milliseconds, so requests are timed in batches. */
const REQUESTS_IN_BATCH = 20;

/** From the start of the navigation until the page has drawn its tasks. */
function openingTime(window: Window): Promise<number> {
  const ready = `return performance.getEntriesByName('ready')[0]?.startTime`;
  return until('the dashboard', () => window.run<number | undefined>(ready));
}

function requestTime(window: Window, url: string): Promise<number> {
  const batch = `const started = performance.now();
    for (let n = 0; n < args[1]; n++) await (await fetch(args[0], { cache: 'no-store' })).json();
    return (performance.now() - started) / args[1];`;
  return window.run(batch, url, REQUESTS_IN_BATCH);
}

export const web: Measure = {
  name: 'web',
  async once() {
    const desktop = await Desktop.start();
    try {
      const server = await desktop.server({ sample: true });
      await desktop.cli('connect', server.directUrl);
      await desktop.cli('sync');
      const open = async (): Promise<[Window, number]> => {
        const window = await desktop.openWindow('--web');
        return [window, await openingTime(window)];
      };
      const openDirectly = async (): Promise<Window> => {
        const browser = await desktop.drive('examples/empty-app');
        await browser.send('POST', '/url', { url: server.directUrl });
        return browser;
      };
      const quit = async (): Promise<void> => {
        await desktop.tray.quit();
        await until(
          'the end of the app',
          async () => (await desktop.windowsTitled('Web dashboard')).length === 0,
        );
      };

      const browser = await openDirectly();
      const [window] = await open();
      const [passed, direct] = [[], []] as [number[], number[]];
      for (let n = 0; n < BATCHES; n++) {
        passed.push(await requestTime(window, '/api/projects'));
        direct.push(await requestTime(browser, '/api/projects'));
      }
      await browser.send('DELETE', '');
      await quit();

      await server.order('latency 50');
      const [cached, straight] = [[], []] as [number[], number[]];
      for (let n = 0; n < OPENINGS; n++) {
        const browser = await openDirectly();
        straight.push(await openingTime(browser));
        await browser.send('DELETE', '');
        cached.push((await open())[1]);
        await quit();
      }

      await server.order('upgrade');
      const [upgraded] = await open();
      await until('the upgraded files', () => upgraded.run(`return String([...editions]) === '2'`));
      return [
        {
          name: 'A request through the gateway (page)',
          samples: passed,
          floor: { name: 'direct', value: median(direct) },
          target: '≤ 2×',
        },
        {
          name: 'Second opening of the web dashboard at 50 ms (page)',
          samples: cached,
          floor: { name: 'straight from the server', value: median(straight) },
          target: '≤ 0.5×',
        },
      ];
    } finally {
      await desktop.stop();
    }
  },
};
