// Keeps IndexedDB and localStorage a copy of the store. What they hold of another store is first
// offered to Rust, so an empty or rebuilt store never wipes them. Nothing waits for any of this.

import type { MirrorCursor } from '../bindings/MirrorCursor';
import { call } from './bridge';
import { coalesce } from './coalesce';
import { STATE_KEY } from './database';
import { live } from './live.svelte';
import type { Methods } from './mirror-worker';
import { safety } from './safety.svelte';
import { eraseSaved, isSavedUnderOtherKey, salvageSaved, save } from './saved-state';

const AFTER_CHANGE_MS = 1_000;
/** Leaves the processor to the user during a long fill. */
const BETWEEN_BATCHES_MS = 25;
/** A worker holds megabytes, and starts again in milliseconds. */
const WORKER_RESTS_AFTER_MS = 1_500;

let worker: Worker | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let resting: ReturnType<typeof setTimeout> | undefined;
let isDue = false;

function ask<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>) {
  const asked = (worker ??= new Worker(new URL('./mirror-worker.ts', import.meta.url), { type: 'module' }));
  const { port1, port2 } = new MessageChannel();
  return new Promise<Awaited<ReturnType<Methods[M]>>>((resolve, reject) => {
    port1.onmessage = ({ data }) => ('error' in data ? reject(new Error(data.error)) : resolve(data.value));
    asked.onerror = () => {
      worker = undefined;
      reject(new Error('The worker stopped.'));
    };
    asked.postMessage({ method, args }, [port2]);
  }).finally(() => port1.close());
}

/** A failure costs only this step, which the next pass tries again. */
const attempt = <T>(step: Promise<T>) =>
  step.catch((error) => void console.warn('The mirror is behind.', error));

/** Gives the mirror's cursor, and whether it was another store's and has been offered. */
async function salvageMirror({ store }: MirrorCursor) {
  const state = await ask('state');
  let isSalvaged = false;
  for (const name of state?.cursor?.store === store ? [] : (['tasks', 'syncQueue'] as const)) {
    for (
      let page = await ask('page', name);
      page.length > 0;
      page = await ask('page', name, page.at(-1)?.id)
    ) {
      const records = page.filter(({ id }) => id !== STATE_KEY);
      const [tasks, changes] = name === 'tasks' ? [records, []] : [[], records];
      await call('salvage', { found: { from: 'mirror', state: state ?? null, tasks, changes } });
      isSalvaged = true;
    }
  }
  return { cursor: state?.cursor, isSalvaged };
}

async function fill(cursor: MirrorCursor) {
  while (!isDue) {
    const batch = await call('mirror', { cursor });
    if (!batch) return schedule();
    await ask('write', batch);
    if (!batch.more) return;
    cursor = batch.cursor;
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_BATCHES_MS));
  }
}

async function pass() {
  isDue = false;
  const start = await call('mirrorStart');
  const mirror = await attempt(salvageMirror(start));
  const wasSaved = await attempt(salvageSaved(start));
  if (mirror?.isSalvaged || wasSaved) await call('salvage', { found: { from: 'end' } });
  await safety.refreshRecovery();

  let cursor = mirror?.cursor?.store === start.store ? mirror.cursor : start;
  if ((mirror?.cursor ?? start).key !== start.key || isSavedUnderOtherKey(start)) {
    eraseSaved();
    await attempt(ask('erase'));
    // Deleted records linger in the browser's files, and some may have been written since the switch.
    if (start.key) await call('eraseBrowserStorage');
    cursor = start;
  }
  if (wasSaved !== undefined) await attempt(save(start));
  if (mirror) await fill(cursor);
}

function stopWorker() {
  worker?.terminate();
  worker = undefined;
}

const run = coalesce(async () => {
  clearTimeout(resting);
  await attempt(pass());
  resting = setTimeout(stopWorker, WORKER_RESTS_AFTER_MS);
});

/** Settles once both copies are up to date, or have failed to be. */
export function flushMirror() {
  clearTimeout(timer);
  [timer, isDue] = [undefined, true];
  return run();
}

function schedule() {
  timer ??= setTimeout(flushMirror, AFTER_CHANGE_MS);
}

export function startMirror() {
  $effect.root(() => {
    $effect(() => {
      void [live.changes, live.status, live.view, live.roster, safety.encryption];
      schedule();
    });
  });
  void flushMirror();
}
