// The data that the measures run on.

import { copyFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Desktop } from '../e2e/harness/desktop';
import type { Server } from '../e2e/harness/server';
import { program, until } from '../e2e/harness/processes';
import { processorTime } from './usage';

export class Dataset {
  isEncrypted = false;

  private constructor(
    readonly desktop: Desktop,
    /** Unset for the awkward shape, which has never met one. */
    readonly server: Server | undefined,
    readonly size: number,
  ) {}

  /** Tasks with realistic text, pulled from a stand-in server. */
  static async generated(size: number): Promise<Dataset> {
    const desktop = await Desktop.start({ keyring: true });
    const server = await desktop.server({ generate: size });
    await desktop.cli('connect', server.directUrl);
    await desktop.cli('sync');
    return new Dataset(desktop, server, size).#keepPlainCopy();
  }

  /** Long descriptions, CJK text, subtasks 25 deep, 200 projects, and every task a waiting change. Never tuned on. */
  static async awkward(): Promise<Dataset> {
    const [size, desktop] = [20_000, await Desktop.start({ keyring: true })];
    const han = (n: number): string => String.fromCodePoint(0x4e00 + ((n * 7919) % 3000));
    const text = (n: number, length: number): string =>
      Array.from({ length }, (_, i) => han(n + i * i)).join('');
    const tasks = Array.from({ length: size }, (_, n) => ({
      id: n + 1,
      title: `${text(n, 12)} release ${n}`,
      description: `${text(n, 300)}\n\n${`Step ${n} of the deploy needs a second look. `.repeat(60)}`,
      parent_task_id: n % 25 === 0 ? null : n,
      project_name: `計画 ${Math.floor(n / 100)}`,
      due_date: `2027-0${1 + (n % 9)}-1${n % 10}`,
    }));
    const file = path.join(desktop.home, 'awkward.json');
    await writeFile(file, JSON.stringify(tasks));
    await desktop.cli('import', file);
    return new Dataset(desktop, undefined, size).#keepPlainCopy();
  }

  get label(): string {
    const size = this.size.toLocaleString('en');
    return `${this.server ? size : `${size} awkward`}${this.isEncrypted ? ', encrypted' : ''}`;
  }

  async encrypt(): Promise<void> {
    await this.desktop.cli('encryption', 'on');
    this.isEncrypted = true;
  }

  /** Waits until the running app has used under a twentieth of a core for two seconds. */
  async untilIdle(): Promise<void> {
    const pid = await this.desktop.tray.pid();
    const isIdle = async (): Promise<boolean> => {
      const before = processorTime(pid);
      await pause(2_000);
      return Math.abs(processorTime(pid) - before) < 100;
    };
    await until('the app to be idle', isIdle, 600_000);
  }

  /** Runs one of `clawtray-floors`' measures on an unencrypted copy of the data. */
  async floor(name: 'commit' | 'query', ...args: string[]): Promise<number[]> {
    return JSON.parse(
      await this.desktop.run(program('clawtray-floors'), name, this.#plainCopy, ...args),
    ) as number[];
  }

  /** Runs `work` as the app paints here, and at the largest size also through OpenGL, which is Tauri's default. */
  async inEachRenderer<T>(work: (renderer: string) => Promise<T>): Promise<T[]> {
    const results = [await work('')];
    if (this.size < 100_000 || this.isEncrypted) return results;
    this.desktop.useOpenGl();
    return [...results, await work(', OpenGL').finally(() => this.desktop.useOpenGl(false))];
  }

  /** Runs `work` with the command line pointed at another, empty data folder. */
  async inNewFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = path.join(this.desktop.home, `data-${crypto.randomUUID()}`);
    this.desktop.env.CLAWTRAY_DATA_DIR = folder;
    try {
      if (this.isEncrypted) await this.desktop.cli('encryption', 'on');
      return await work(folder);
    } finally {
      this.desktop.env.CLAWTRAY_DATA_DIR = this.desktop.dataDir;
      await this.desktop.run('rm', '-rf', folder);
    }
  }

  get #plainCopy(): string {
    return path.join(this.desktop.home, 'plain.db');
  }

  async #keepPlainCopy(): Promise<this> {
    await copyFile(path.join(this.desktop.dataDir, 'clawtray.db'), this.#plainCopy);
    return this;
  }
}
