// What a measure is, and how its results are printed.

import type { Dataset } from './datasets';

export interface Result {
  /** What was timed, and through which interface. */
  name: string;
  samples: number[];
  /** The default is milliseconds. */
  unit?: string;
  /** What it is compared with, as measured in the same run. */
  floor?: { name: string; value: number };
  /** In words: "≤ 2×". */
  target?: string;
}

export interface Measure {
  /** The word for it in `ONLY`. */
  name: string;
  /** Runs for each data set. It leaves no app running. */
  each?: (data: Dataset) => Promise<Result[]>;
  /** Runs once, on a desktop of its own making. */
  once?: () => Promise<Result[]>;
}

export function percentile(samples: number[], share: number): number {
  return [...samples].sort((a, b) => a - b)[Math.ceil(samples.length * share) - 1]!;
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

export function mean(samples: number[]): number {
  return samples.reduce((total, sample) => total + sample) / samples.length;
}

/** How long each of `times` runs of `work` takes, in milliseconds. */
export async function time(times: number, work: (n: number) => Promise<unknown>): Promise<number[]> {
  const samples = [];
  for (let n = 0; n < times; n++) {
    const started = performance.now();
    await work(n);
    samples.push(performance.now() - started);
  }
  return samples;
}

const figure = (value: number): string =>
  value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);

export const HEADER =
  '| Measure | Data | Median | p95 | Floor | Ratio | Target |\n|---|---|--:|--:|---|--:|---|';

export function row(data: string, { name, samples, unit = 'ms', floor, target = '' }: Result): string {
  const middle = median(samples);
  const p95 = samples.length > 1 ? figure(percentile(samples, 0.95)) : '';
  const against = floor
    ? [`${figure(floor.value)} ${floor.name}`, `${figure(middle / floor.value)}×`]
    : ['', ''];
  return `| ${[name, data, `${figure(middle)} ${unit}`, p95, ...against, target].join(' | ')} |`;
}
