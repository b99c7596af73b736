// The queue and the server, as the window sees them. Rust does the replaying and merging.

import type { AgentAction } from '../bindings/AgentAction';
import type { OnOtherServer } from '../bindings/OnOtherServer';
import type { Operation } from '../bindings/Operation';
import type { Resolution } from '../bindings/Resolution';
import type { Side } from '../bindings/Side';
import type { SyncEvent } from '../bindings/SyncEvent';
import type { SyncStatus } from '../bindings/SyncStatus';
import { call, type Fields } from './bridge';
import { changing, live } from './live.svelte';

type SyncEventName = SyncEvent['type'];
type SyncPayload<N extends SyncEventName> = Omit<Extract<SyncEvent, { type: N }>, 'type'>;
type Listener = (payload: never) => void;

const EVERYTHING = 2 ** 32 - 1;
const SHELVES = { delete: 'deleted', ARCHIVE: 'archived', RESTORE: 'active' };
const SIDES = { 'client-wins': 'yours', 'server-wins': 'theirs' } as const;

class SyncManager {
  #listeners = new Map<SyncEventName, Set<Listener>>();

  on<N extends SyncEventName>(name: N, listener: (payload: SyncPayload<N>) => void) {
    this.#listeners.set(name, (this.#listeners.get(name) ?? new Set<Listener>()).add(listener));
  }

  off<N extends SyncEventName>(name: N, listener: (payload: SyncPayload<N>) => void) {
    this.#listeners.get(name)?.delete(listener);
  }

  emit({ type, ...payload }: SyncEvent) {
    // A microtask each, so that a listener which throws stops no other.
    this.#listeners.get(type)?.forEach((listener) => queueMicrotask(() => listener(payload as never)));
  }

  getStatus = (): SyncStatus => live.status;
  getPendingOperations = (limit = EVERYTHING) => call('queue', { limit });
  getFailedOperations = (limit = EVERYTHING) => call('failed', { limit });
  getConflicts = (limit = EVERYTHING) => call('conflicts', { limit });

  /** Makes the edit that a queue item of the web dashboard describes, and gives the task. */
  queueOperation(operation: Operation, taskId: string | null, data: Fields = {}) {
    if (operation === 'create') return changing(call('addTask', { fields: data }));
    if (operation !== 'update' && !(operation in SHELVES))
      return Promise.reject(new Error(`There is no operation “${operation}”.`));
    const set = operation === 'update' ? data : { shelf: SHELVES[operation] };
    return changing(call('editTasks', { edit: { ids: taskId ? [taskId] : [], set } }));
  }

  /** Moves every unsent change to the Sync centre for review, and says how many. */
  clearQueue = () => changing(call('clearQueue'));

  /** Sends what is waiting now, whatever its backoff. */
  processQueue = () => call('sync', { full: false });
  /** Also fetches every task anew. */
  syncAll = () => call('sync', { full: true });

  /** Gives one change, or every failed one, a fresh start. */
  retry = (id: string | null = null) => changing(call('retry', { id }));
  discard = (id: string) => changing(call('discard', { id }));

  /** `which` is a conflict's number, or a task's id for its newest conflict. */
  async resolveConflict(
    which: number | string,
    how: Partial<Resolution> | keyof typeof SIDES = 'client-wins',
  ) {
    const id =
      typeof which === 'number'
        ? which
        : (await this.getConflicts()).find(({ subject }) => subject === which)?.id;
    const resolution = typeof how === 'string' ? { all: SIDES[how] } : how;
    if (id === undefined) throw new Error('That task has no conflict.');
    if (typeof how === 'string' && !resolution.all) throw new Error('Choose client-wins or server-wins.');
    return changing(call('resolveConflict', { id, resolution: { all: null, fields: {}, ...resolution } }));
  }
  /** With a side, decides every open conflict. Without, marks every settled one as reviewed. */
  resolveAll = (side: Side | null) => changing(call('resolveAll', { side }));

  async connect(address: string, token: string, onOther: OnOtherServer = 'ask') {
    const connected = await call('connect', { address, token, onOther });
    live.status = await call('status');
    return connected;
  }

  /** Claims, releases or retries a task. It needs the server now, and is never queued. */
  act = (id: string, action: AgentAction) => changing(call('act', { id, action }));

  async refreshRoster(fresh: boolean) {
    live.roster = await call('roster', { fresh });
  }
}

export const syncManager = new SyncManager();
