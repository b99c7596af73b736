// Starting, waiting on and ending child processes.

import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';

/** A built program. `CLAWTRAY_BIN_DIR` picks another build than the debug one. */
export function program(name: string): string {
  const debug = path.resolve(import.meta.dirname, '../../../target/debug');
  return path.resolve(process.env.CLAWTRAY_BIN_DIR ?? debug, name);
}

/** Asks until the answer is truthy. A throw counts as "not yet". */
export async function until<T>(
  what: string,
  ask: () => T | Promise<T>,
  limit = 30_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + limit;
  for (;;) {
    let cause: unknown;
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause });
    await pause(25);
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A process in a group of its own, so that ending it ends what it started. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** Its exit status, once it has one. */
  readonly exited: Promise<number | null>;
  errors = '';
  readonly #lines: AsyncIterator<string>;

  constructor(command: string, args: string[], env: NodeJS.ProcessEnv) {
    this.process = spawn(command, args, { env, detached: true });
    this.process.stderr.on('data', (chunk) => (this.errors += String(chunk)));
    this.exited = once(this.process, 'exit').then(([status]) => status as number | null);
    this.#lines = createInterface(this.process.stdout)[Symbol.asyncIterator]();
  }

  get pid(): number {
    return this.process.pid!;
  }

  async line(): Promise<string> {
    const next = await this.#lines.next();
    if (next.done) throw new Error(`${this.process.spawnfile} ended: ${this.errors}`);
    return next.value;
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    try {
      process.kill(-this.pid, signal);
    } catch {
      // The whole group has ended already.
    }
    await this.exited;
  }
}
