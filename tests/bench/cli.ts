// The command line, against Taskwarrior on the same titles.

import { execFileSync } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { program } from '../e2e/harness/processes';
import type { Dataset } from './datasets';
import { median, type Measure } from './report';

const WORDS = ['deploy', 'review', 'cache', 'back', 'rel'];
/** Beyond this, loading Taskwarrior takes minutes. */
const LARGEST_FOR_PEER = 10_000;

const RUNS = 40;

/** The arguments of each command, in one or more variants. */
type Commands = Record<'add' | 'list' | 'search', string[]>;

const ours: Commands = {
  add: ["add 'A benchmark task'"],
  list: ['list --limit 50'],
  search: WORDS.map((word) => `list --limit 50 --search ${word}`),
};

const theirs: Commands = {
  add: ours.add,
  list: ['limit:50 newest'],
  search: WORDS.map((word) => `/${word}/ limit:50 newest`),
};

/** By hyperfine, since starting a process from this large one would take longer than the command. */
async function timeCommands(
  data: Dataset,
  command: string,
  variants: string[],
  env = data.desktop.env,
): Promise<number[]> {
  const report = path.join(data.desktop.home, 'times.json');
  const options = ['--shell=none', `--runs=${RUNS / variants.length}`, `--export-json=${report}`];
  execFileSync('hyperfine', [...options, ...variants.map((args) => `'${command}' ${args}`)], {
    env,
    stdio: 'ignore',
  });
  const { results } = JSON.parse(await readFile(report, 'utf8')) as { results: { times: number[] }[] };
  return results.flatMap(({ times }) => times.map((seconds) => seconds * 1_000));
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
      const samples = await timeCommands(data, program('clawtray-cli'), ours[name]);
      const floor = peer
        ? { name: 'Taskwarrior', value: median(await timeCommands(data, 'task', theirs[name], peer)) }
        : undefined;
      const target =
        data.size === LARGEST_FOR_PEER && peer ? '≤ 0.2×' : `≤ ${name === 'search' ? 3 : 1.5}× that at 1,000`;
      results.push({ name: `CLI ${name}`, samples, floor, target });
    }
    if (data.server) await data.desktop.cli('sync');
    return results;
  },
};
