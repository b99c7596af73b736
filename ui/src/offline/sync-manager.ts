// The queue and the server, as the window sees them. Rust does the replaying and merging.

import type { AgentAction } from '../bindings/AgentAction';
import type { OnOtherServer } from '../bindings/OnOtherServer';
import type { Resolution } from '../bindings/Resolution';
import type { Side } from '../bindings/Side';
import type { SyncEvent } from '../bindings/SyncEvent';
import type { SyncStatus } from '../bindings/SyncStatus';
import { call } from './bridge';
import { live } from './live.svelte';

export type SyncEventName = SyncEvent['type'];
export type SyncPayload<N extends SyncEventName> = Omit<Extract<SyncEvent, { type: N }>, 'type'>;
type Listener = (payload: never) => void;

const EVERYTHING = 2 ** 32 - 1;

/** The queue and the conflict list can change with no change to any task. */
async function reviewing<T>(change: Promise<T>): Promise<T> {
  const result = await change;
  live.changes++;
  return result;
}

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

  /** Sends what is waiting now, whatever its backoff. */
  processQueue = () => call('sync', { full: false });
  /** Also fetches every task anew. */
  syncAll = () => call('sync', { full: true });

  /** Gives one change, or every failed one, a fresh start. */
  retry = (id: string | null = null) => reviewing(call('retry', { id }));
  discard = (id: string) => reviewing(call('discard', { id }));

  resolveConflict = (id: number, resolution: Partial<Resolution>) =>
    reviewing(call('resolveConflict', { id, resolution: { all: null, fields: {}, ...resolution } }));
  /** With a side, decides every open conflict. Without, marks every settled one as reviewed. */
  resolveAll = (side: Side | null) => reviewing(call('resolveAll', { side }));

  async connect(address: string, token: string, onOther: OnOtherServer = 'ask') {
    const connected = await call('connect', { address, token, onOther });
    live.status = await call('status');
    return connected;
  }

  /** Claims, releases or retries a task. It needs the server now, and is never queued. */
  act = (id: string, action: AgentAction) => reviewing(call('act', { id, action }));

  async refreshRoster(fresh: boolean) {
    live.roster = await call('roster', { fresh });
  }
}

export const syncManager = new SyncManager();
