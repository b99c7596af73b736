import type { PageLine } from '../bindings/PageLine';
import type { Query } from '../bindings/Query';
import { call } from '../offline/bridge';

export const EVERY_TASK: Query = {
  filter: 'all',
  search: '',
  sort: 'newest',
  grouping: 'none',
  category: null,
  project: null,
  owner: null,
  status: null,
  dated: false,
  nested: false,
  collapsed: [],
};

export const taskOn = (line?: PageLine) => (line?.kind === 'task' ? line.task : undefined);

/** The first few tasks that match, the most lately changed first. */
export async function findTasks(query: Partial<Query>, limit: number) {
  const { lines } = await call('page', {
    query: { ...EVERY_TASK, sort: 'updated', ...query },
    offset: 0,
    limit,
  });
  return lines.flatMap((line) => taskOn(line) ?? []);
}
