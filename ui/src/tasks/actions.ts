// What can be done to tasks, from wherever it is asked for.

import type { TaskRow } from '../bindings/TaskRow';
import { ask } from '../kit/overlays.svelte';
import { call, codeOf, messageOf, type Fields } from '../offline/bridge';
import { live } from '../offline/live.svelte';
import { OfflineUIManager, showNotice } from '../offline/offline-ui.svelte';
import { StateManager } from '../offline/state-manager';
import { selection, type Target } from './selection.svelte';
import { counted, quoted } from './words';

export const only = (row: TaskRow): Target => ({ ids: [row.id], row });

const named = ({ ids, row }: Target) => (row ? quoted(row.title) : counted(ids.length, 'task'));

/** Undo takes back the latest edit, from wherever it came. So a notice that offers it goes with the next. */
async function untilNextEdit(notice: number) {
  const edit = await call('lastEdit');
  const stop = StateManager.subscribe(async () => {
    if (!OfflineUIManager.notices.some(({ id }) => id === notice)) stop();
    else if ((await call('lastEdit')) !== edit) OfflineUIManager.dismiss(notice);
  });
}

async function revert(direction: 'undo' | 'redo') {
  const reverted = await StateManager[direction]();
  if (!reverted) return void showNotice(`There is nothing to ${direction}.`);
  const [did, back] = direction === 'undo' ? ['Undone', { label: 'Redo', run: redo }] : ['Redone', UNDO];
  if (reverted.skipped) showNotice(`${did} in part: ${reverted.summary}. ${reverted.skipped}`, 'error');
  else await untilNextEdit(showNotice(`${did}: ${reverted.summary}`, 'info', back));
}

export const undo = (): Promise<void> => revert('undo');
export const redo = (): Promise<void> => revert('redo');
const UNDO = { label: 'Undo', run: undo };

/** An undo for the edit that has just been made, which refuses to take back a later one instead. */
export function undoOfLastEdit() {
  const edit = call('lastEdit');
  return async () => {
    if ((await call('lastEdit')) !== (await edit))
      throw new Error('There have been other edits since. Close this, and undo them in turn.');
    await undo();
  };
}

export const offerUndo = (message: string) => void untilNextEdit(showNotice(message, 'success', UNDO));

/** The values of `row` that `set` would replace. */
function seenOf(row: TaskRow | undefined, set: Fields): Fields {
  return Object.fromEntries(Object.entries(row ?? {}).filter(([field]) => field in set));
}

/** `seen` is needed only for what a row does not show. */
export async function edit(
  target: Target,
  set: Fields,
  seen = seenOf(target.row, set),
  seenIn?: Record<string, Fields>,
) {
  const [id, ...others] = target.ids;
  try {
    await StateManager.updateTask(target.ids, set, seen, seenIn);
    if (others.length > 0) offerUndo(`Changed ${named(target)}`);
  } catch (error) {
    if (codeOf(error) !== 'needs_copy' || !id || others.length > 0) throw error;
    offerCopy(id, set, messageOf(error));
  }
}

/** Begins an edit whose value is chosen later. What an agent writes there meanwhile becomes a conflict. */
export function beginEdit(target: Target, field: keyof TaskRow) {
  const seenIn = target.row ? undefined : call('fieldIn', { ids: target.ids, field });
  return async (value: string | null) => edit(target, { [field]: value }, undefined, await seenIn);
}

let steps: Promise<unknown> = Promise.resolve();

/** An edit that a held key repeats. Each starts from where the last one left the task. */
export function step(id: string, change: (row: TaskRow) => Fields | undefined) {
  const done = steps.then(async () => {
    const row = (await call('detail', { id }))?.row;
    const set = row && change(row);
    if (set) await edit(only(row), set);
  });
  steps = done.catch(() => {});
  return done;
}

function offerCopy(id: string, set: Fields, why: string) {
  async function run() {
    const copy = await StateManager.replaceWithCopy(id, set);
    selection.uncheck();
    if (selection.opened === id) selection.opened = copy.id;
    selection.reveal(copy.id);
    offerUndo(`Replaced ${quoted(copy.title)} with a copy`);
  }
  ask({
    title: 'Replace this task with a copy?',
    body: `${why}\n\nThe copy keeps the fields, subtasks and dependencies. The history stays with the original, which is deleted.`,
    answers: [{ label: 'Replace with a copy', run }],
  });
}

export async function toggleDone(target: Target) {
  const completed = target.row ? target.row.status !== 'completed' : live.view.filter !== 'completed';
  await StateManager.updateTask(target.ids, { completed }, target.row && { status: target.row.status });
  selection.uncheck();
  offerUndo(`${completed ? 'Completed' : 'Reopened'} ${named(target)}`);
}

const shelving = (did: string, move: (ids: string[]) => Promise<unknown>) => async (target: Target) => {
  await move(target.ids);
  selection.uncheck();
  if (selection.opened && target.ids.includes(selection.opened)) closeTask();
  offerUndo(`${did} ${named(target)}`);
};

export const archive = shelving('Archived', StateManager.archiveTask);
export const restore = shelving('Restored', StateManager.restoreTask);
export const remove = shelving('Deleted', StateManager.deleteTask);

export const shelfOf = ({ row }: Target) =>
  row?.shelf ??
  (live.view.filter === 'archived' || live.view.filter === 'deleted' ? live.view.filter : 'active');

export function closeTask() {
  selection.opened = undefined;
  selection.rows?.screen?.focus();
}
