// Reads and writes the mirror, so that neither parsing nor IndexedDB holds up the page.

import type { MirrorBatch } from '../bindings/MirrorBatch';
import type { MirrorCursor } from '../bindings/MirrorCursor';
import type { MirrorWrites } from '../bindings/MirrorWrites';
import type { Fields } from './bridge';
import { database, deleteDatabase, STATE_KEY, type StoreName } from './database';

/** A record of `tasks`, with the items of `syncQueue` that go when it does. */
type Owner = Fields & { id: string; queued?: string[] };

const PAGE = 200;

async function write({ cursor, writes }: MirrorBatch) {
  const { tasks, queue, gone, swept, replies, urls } = JSON.parse(writes) as MirrorWrites;
  const tx = (await database()).transaction(['tasks', 'syncQueue', 'apiCache'], 'readwrite');
  const [owners, items, cache] = [
    tx.objectStore('tasks'),
    tx.objectStore('syncQueue'),
    tx.objectStore('apiCache'),
  ];
  const fill = async () => {
    const ids = new Set([...gone, ...(tasks as Owner[]).map(({ id }) => id)]);
    const inRange = swept ? await owners.getAllKeys(IDBKeyRange.bound(...swept, true)) : [];
    // The state's key sorts among the tasks' ids.
    inRange.forEach((id) => id === STATE_KEY || ids.add(id as string));
    const old = (await Promise.all([...ids].map((id) => owners.get(id)))).filter(Boolean) as Owner[];
    await Promise.all([
      ...old.flatMap(({ id, queued = [] }) => [
        owners.delete(id),
        ...queued.map((item) => items.delete(item)),
      ]),
      ...tasks.map((task) => owners.put(task)),
      ...queue.map((item) => items.put(item)),
      ...replies.map((reply) => cache.put(reply)),
    ]);
    const dropped = urls ? (await cache.getAllKeys()).filter((url) => !urls.includes(url as string)) : [];
    await Promise.all(dropped.map((url) => cache.delete(url)));
    await owners.put({ ...(await owners.get(STATE_KEY)), id: STATE_KEY, cursor });
  };
  await Promise.all([fill(), tx.done]);
}

const methods = {
  write,
  erase: deleteDatabase,
  state: async () =>
    (await database()).get('tasks', STATE_KEY) as Promise<(Fields & { cursor?: MirrorCursor }) | undefined>,
  page: async (store: StoreName, after?: string) =>
    (await database()).getAll(
      store,
      after === undefined ? null : IDBKeyRange.lowerBound(after, true),
      PAGE,
    ) as Promise<Owner[]>,
};
export type Methods = typeof methods;

addEventListener('message', async ({ data: { method, args }, ports: [port] }) => {
  try {
    const run = methods[method as keyof Methods] as (...args: unknown[]) => Promise<unknown>;
    port?.postMessage({ value: await run(...args) });
  } catch (error) {
    port?.postMessage({ error: String(error) });
  }
});
