// The app's window, through WebDriver.

import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { until } from './processes';

/** WebDriver's codes for keys that type nothing. */
export const Key = {
  Backspace: '\uE003',
  Tab: '\uE004',
  Enter: '\uE007',
  Shift: '\uE008',
  Control: '\uE009',
  Alt: '\uE00A',
  Escape: '\uE00C',
  End: '\uE010',
  Home: '\uE011',
  Left: '\uE012',
  Up: '\uE013',
  Right: '\uE014',
  Down: '\uE015',
  Delete: '\uE017',
} as const;

export interface Point {
  x: number;
  y: number;
}

async function webDriver<T>(method: string, url: string, body?: object): Promise<T> {
  const reply = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = (await reply.json()) as { value: T & { error?: string; message?: string } };
  if (!reply.ok) throw new Error(`WebDriver: ${value.error}: ${value.message}`);
  return value;
}

export class Window {
  private constructor(private readonly session: string) {}

  static async open(driverUrl: string, binary: string, args: string[]): Promise<Window> {
    await until('WebDriver', () => webDriver('GET', `${driverUrl}/status`));
    const capabilities = {
      alwaysMatch: { 'webkitgtk:browserOptions': { binary, args }, timeouts: { script: 5_000 } },
    };
    const { sessionId } = await webDriver<{ sessionId: string }>('POST', `${driverUrl}/session`, {
      capabilities,
    });
    const window = new Window(`${driverUrl}/session/${sessionId}`);
    await until('the page', () =>
      window.run(`return location.href !== 'about:blank' && document.readyState === 'complete'`),
    );
    // Only now, since a script that meets the first navigation may never answer.
    await window.send('POST', '/timeouts', { script: 600_000 });
    return window;
  }

  /** Any WebDriver command of this session. */
  send<T>(method: string, route: string, body?: object): Promise<T> {
    return webDriver(method, this.session + route, body);
  }

  /** Runs the body of an async function in the page. It finds `args` there. */
  async run<T = unknown>(body: string, ...args: unknown[]): Promise<T> {
    const script = `const args = [...arguments], done = args.pop();
      (async () => { ${body} })().then((value) => done({ value }), (error) => done({ thrown: error?.message ?? String(error) }));`;
    const { value, thrown } = await this.send<{ value: T; thrown?: string }>('POST', '/execute/async', {
      script,
      args,
    });
    if (thrown !== undefined) throw new Error(`In the page: ${thrown}`);
    return value;
  }

  /** The text of each element that `selector` matches and that is on show. */
  texts(selector: string): Promise<string[]> {
    const shown = `[...document.querySelectorAll(args[0])].filter((it) => it.getClientRects().length > 0)`;
    return this.run(
      `return ${shown}.map((it) => (it.matches('input, textarea') ? it.value : it.innerText).trim())`,
      selector,
    );
  }

  async text(selector = 'body'): Promise<string> {
    return (await this.texts(selector)).join('\n');
  }

  /** Waits until an element that matches `selector`, and has `text` if given, is under the pointer at its middle. */
  find(selector: string, text = ''): Promise<Point> {
    const script = `
      for (const it of document.querySelectorAll(args[0])) {
        if (it.disabled || !(it.textContent + (it.getAttribute('aria-label') ?? '')).includes(args[1])) continue;
        it.scrollIntoView({ block: 'nearest', inline: 'nearest' });
        const middle = () => { const box = it.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round); };
        const [x, y] = middle();
        await new Promise(requestAnimationFrame);
        const isStill = String(middle()) === String([x, y]);
        if (isStill && it.contains(document.elementFromPoint(x, y))) return { x, y };
      }`;
    return until(`${selector} ${text}`, () => this.run<Point | undefined>(script, selector, text));
  }

  async click(selector: string, text = ''): Promise<void> {
    const at = await this.find(selector, text);
    await this.drag(at);
  }

  /** Presses the mouse at the first point, moves it through the others, and lets go. */
  async drag(...points: Point[]): Promise<void> {
    const [first, ...rest] = points.map((point) => ({ type: 'pointerMove', ...point }));
    const actions = [first, { type: 'pointerDown', button: 0 }, ...rest, { type: 'pointerUp', button: 0 }];
    await this.send('POST', '/actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }

  /** Types into whatever has the focus. */
  type(text: string): Promise<void> {
    return this.#keys(
      [...text].flatMap((value) => [
        { type: 'keyDown', value },
        { type: 'keyUp', value },
      ]),
    );
  }

  /** Presses keys together: `press(Key.Control, 'k')`. */
  press(...keys: string[]): Promise<void> {
    const each = (type: string) => keys.map((value) => ({ type, value }));
    return this.#keys([...each('keyDown'), ...each('keyUp').reverse()]);
  }

  /** Replaces the text of a field. */
  async fill(selector: string, text: string): Promise<void> {
    await this.click(selector);
    await this.press(Key.Control, 'a');
    await this.type(text || Key.Backspace);
  }

  async resize(width: number, height: number): Promise<void> {
    await this.send('POST', '/window/rect', { width, height });
    await until('the new size', () => this.run('return innerWidth === args[0]', width));
  }

  /** Saves `target/screenshots/NAME.png`. */
  async screenshot(name: string): Promise<void> {
    await this.run('await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    const folder = path.resolve(import.meta.dirname, '../../../target/screenshots');
    await mkdir(folder, { recursive: true });
    await writeFile(
      path.join(folder, `${name}.png`),
      await this.send<string>('GET', '/screenshot'),
      'base64',
    );
  }

  async #keys(actions: object[]): Promise<void> {
    await this.send('POST', '/actions', { actions: [{ type: 'key', id: 'keyboard', actions }] });
  }
}
