// What a process and all that it has started are using, from /proc.

import { readFileSync, readdirSync } from 'node:fs';

/** A thread may end between being listed and being read. */
function read(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function threads(pid: number): string[] {
  return readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
}

function family(pid: number): number[] {
  const children = threads(pid).flatMap((thread) => read(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap((child) => family(Number(child)))];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Proportional set size, in MiB. */
export function memory(pid: number): number {
  return (
    sum(family(pid).map((id) => Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${id}/smaps_rollup`))?.[1] ?? 0))) /
    1024
  );
}

/** Time on a processor so far, in milliseconds. */
export function processorTime(pid: number): number {
  return (
    sum(
      family(pid)
        .flatMap(threads)
        .map((thread) => Number(read(`${thread}/schedstat`).split(' ')[0])),
    ) / 1e6
  );
}
