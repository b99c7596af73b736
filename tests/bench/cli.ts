// The command line, against Taskwarrior on the same titles.

import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { program } from '../e2e/harness/processes';
import type { Dataset } from './datasets';
import { median, time, type Measure } from './report';

const WORDS = ['deploy', 'review', 'cache', 'back', 'rel'];
/** Beyond this, loading Taskwarrior takes minutes. */
const LARGEST_FOR_PEER = 10_000;

type Commands = Record<'add' | 'list' | 'search', (n: number) => string[]>;

const ours: Commands = {
  add: (n) => ['add', `Benchmark task ${n}`],
  list: () => ['list', '--limit', '50'],
  search: (n) => ['list', '--limit', '50', '--search', WORDS[n % WORDS.length]!],
};

const theirs: Commands = {
  add: ours.add,
  list: () => ['limit:50', 'newest'],
  search: (n) => [`/${WORDS[n % WORDS.length]}/`, 'limit:50', 'newest'],
};

function timeCommand(
  command: string,
  args: (n: number) => string[],
  env: NodeJS.ProcessEnv,
  times: number,
): Promise<number[]> {
  return time(times, (n) => Promise.resolve(execFileSync(command, args(n), { env, stdio: 'ignore' })));
}

async function taskwarrior({ desktop }: Dataset): Promise<NodeJS.ProcessEnv> {
  const [rc, file] = [path.join(desktop.home, 'taskrc'), path.join(desktop.home, 'peer.json')];
  const env = { ...desktop.env, TASKRC: rc, TASKDATA: path.join(desktop.home, 'taskwarrior') };
  const tasks = await desktop.cli<{ title: string }[]>('list');
  await writeFile(rc, 'verbose=nothing\nconfirmation=no\nsearch.case.sensitive=no\n');
  await writeFile(
    file,
    JSON.stringify(
      [...tasks.map(({ title }) => title), WORDS.join(' ')].map((description) => ({ description })),
    ),
  );
  execFileSync('task', ['import', file], { env, stdio: 'ignore' });
  return env;
}

export const cli: Measure = {
  name: 'cli',
  async each(data) {
    const peer = data.size <= LARGEST_FOR_PEER && !data.isEncrypted && (await taskwarrior(data));
    const results = [];
    for (const name of ['add', 'list', 'search'] as const) {
      const samples = await timeCommand(program('clawtray-cli'), ours[name], data.desktop.env, 40);
      const floor = peer
        ? { name: 'Taskwarrior', value: median(await timeCommand('task', theirs[name], peer, 10)) }
        : undefined;
      const target =
        data.size === LARGEST_FOR_PEER && peer ? '≤ 0.2×' : `≤ ${name === 'search' ? 3 : 1.5}× that at 1,000`;
      results.push({ name: `CLI ${name}`, samples, floor, target });
    }
    if (data.server) await data.desktop.cli('sync');
    return results;
  },
};
