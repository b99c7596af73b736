// One desktop, server and window for a whole file of tests. Each test gets a fresh page and its own project.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { Desktop, Key, type Server, type ServerTask, type Window } from '../harness';

/** The day that is `offset` days from today. The desktop under test keeps the machine's own time zone. */
export function day(offset: number): string {
  const date = new Date();
  date.setDate(date.getDate() + offset);
  return date.toLocaleDateString('sv');
}

export const row = (task: ServerTask): string => `[data-task-id="${task.id}"]`;

export class App {
  desktop!: Desktop;
  server!: Server;
  window!: Window;
  project = '';

  /** Makes a project with these tasks on the server, and shows it, oldest first. */
  async seed<const T extends (string | object)[]>(...tasks: T): Promise<{ [N in keyof T]: ServerTask }> {
    this.project = await this.server.addProject(`Project ${crypto.randomUUID().slice(0, 4)}`);
    const added = [];
    for (const task of tasks) {
      added.push(await this.server.addTask(this.project, typeof task === 'string' ? { title: task } : task));
    }
    await this.sync();
    const state = { project_id: this.project, view: 'list', sort: 'oldest', filter: 'all', search: '' };
    await this.show({ ...state, grouping: 'none', categoryFilter: 'all', activeSavedViewId: null });
    // By id, since the last test's list may be as long, and stays until this one has been read.
    const ids = `return [...document.querySelectorAll('[data-task-id]')].map((row) => row.dataset.taskId).sort()`;
    await expect.poll(() => this.window.run(ids)).toEqual(added.map(({ id }) => id).sort());
    return added as { [N in keyof T]: ServerTask };
  }

  show = (state: object) => this.window.run('StateManager.updateState(args[0])', state);
  sync = () => this.window.run('await StateManager.syncManager.processQueue()');
  titles = (within = '') => this.window.texts(`${within} [data-task-id] .title`);
  focused = () => this.window.run<string>('return document.activeElement.id');

  /** Expects, before long, that what `selector` matches has this text. */
  sees = (selector: string, text: string | RegExp) =>
    expect.poll(() => this.window.text(selector)).toMatch(text);
  lists = (...titles: string[]) => expect.poll(() => this.titles()).toEqual(titles);
  stores = (task: ServerTask, fields: object) =>
    expect.poll(() => this.server.task(task.id)).toMatchObject(fields);

  /** An agent's edit, once the app has pulled it. */
  async agentEdits(task: ServerTask, fields: object): Promise<void> {
    await this.server.call('PATCH', `/tasks/${task.id}`, fields);
    await this.sync();
  }

  async goOffline(): Promise<void> {
    await this.server.cut();
    await this.sync();
    await this.sees('#statusBadge', 'Offline');
  }

  async goOnline(): Promise<void> {
    await this.server.restore();
    await this.sync();
  }

  async open(task: ServerTask): Promise<void> {
    await this.window.click(`${row(task)} .title`);
    await this.window.find(`[data-editing="${task.id} title"]`);
  }

  /** Answers the picker that is opening. */
  async pick(text: string): Promise<void> {
    await this.window.find('[role=combobox]');
    await this.window.type(text + Key.Enter);
    await this.sees('[role=combobox]', /^$/);
  }

  async command(name: string): Promise<void> {
    await this.window.press(Key.Control, 'k');
    await this.pick(name);
  }

  async reload(): Promise<void> {
    await this.window.run('await StateManager.flush()');
    await this.window.send('POST', '/refresh', {});
    await this.window.find('#statusBadge');
  }
}

export function useApp(options?: Parameters<Desktop['server']>[0]): App {
  const app = new App();
  beforeAll(async () => {
    app.desktop = await Desktop.start();
    app.desktop.useOpenGl();
    app.server = await app.desktop.server(options);
    await app.desktop.cli('connect', app.server.url);
    await app.desktop.cli('sync');
    app.window = await app.desktop.openWindow();
    await app.window.find('#statusBadge');
  });
  beforeEach(async ({ onTestFailed, task }) => {
    onTestFailed(() => app.window.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`));
    await app.goOnline();
    await app.reload();
  });
  afterAll(() => app.desktop.stop());
  return app;
}

/** What axe-core finds serious or critical on the screen. */
export async function accessibilityFaults(window: Window): Promise<string[]> {
  if (await window.run('return !globalThis.axe')) {
    const script = await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
    await window.send('POST', '/execute/sync', { script, args: [] });
  }
  return window.run(`
    await Promise.all(document.getAnimations().map(({ finished }) => finished));
    const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => html.slice(0, 160) + failureSummary));`);
}
