import type { Page } from '../bindings/Page';
import type { PageLine } from '../bindings/PageLine';
import type { PageRequest } from '../bindings/PageRequest';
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

let batch: { asked: PageRequest[]; pages: Promise<Page[]> } | undefined;

/** Pages that are asked for together, as a board's columns are, arrive together and are drawn once. */
export async function readPage(request: PageRequest): Promise<Page> {
  if (!batch) {
    const asked: PageRequest[] = [];
    const pages = Promise.resolve().then(() => {
      batch = undefined;
      return call('pages', { asked });
    });
    batch = { asked, pages };
  }
  const place = batch.asked.push(request) - 1;
  return (await batch.pages)[place] as Page;
}

/** The first few tasks that match, the most lately changed first. */
export async function findTasks(query: Partial<Query>, limit: number) {
  const { lines } = await readPage({
    query: { ...EVERY_TASK, sort: 'updated', ...query },
    offset: 0,
    limit,
  });
  return lines.flatMap((line) => taskOn(line) ?? []);
}
