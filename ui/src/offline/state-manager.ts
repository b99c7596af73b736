// Every edit that the window makes, and the state that it shows. The rules are Rust's.

import type { Event } from '../bindings/Event';
import type { ProjectEdit } from '../bindings/ProjectEdit';
import type { Settings } from '../bindings/Settings';
import type { TaskEdit } from '../bindings/TaskEdit';
import type { ViewEdit } from '../bindings/ViewEdit';
import type { ViewState } from '../bindings/ViewState';
import { call, onEngine, type Fields } from './bridge';
import { coalesce } from './coalesce';
import { live } from './live.svelte';
import { syncManager } from './sync-manager';

type StateEvent = 'load' | 'save' | 'change' | 'clear';
type Subscriber = (event: StateEvent, state: ReturnType<typeof snapshot>) => void;

/** Where the user is in the window is written this long after they got there, so rows never wait on a disk. */
const SAVE_VIEW_AFTER_MS = 250;

const subscribers = new Set<Subscriber>();
let unsavedView: Partial<ViewState> = {};
let saveTimer: ReturnType<typeof setTimeout> | undefined;
let toggling: Promise<unknown> = Promise.resolve();
let loading: Promise<void> | undefined;

/** The state without its tasks, which stay in Rust. */
function snapshot() {
  return {
    version: 3,
    ...live.view,
    categories: [...new Set(['General', ...Object.keys(live.overview.counts.categories)])],
    lastSyncTime: live.status.lastSyncTime,
    savedViews: live.overview.views,
  };
}

function publish(event: StateEvent) {
  subscribers.forEach((subscriber) => queueMicrotask(() => subscriber(event, snapshot())));
}

/** A project or view made here gets another id from the server, and may also go altogether. */
async function followId(key: 'project_id' | 'activeSavedViewId', known: { id: string }[]) {
  const id = live.view[key];
  if (!id || known.some((record) => record.id === id)) return;
  const current = await call('currentId', { id });
  if (current !== id && live.view[key] === id) StateManager.updateState({ [key]: current });
}

const refreshOverview = coalesce(async () => {
  const overview = await call('overview');
  await Promise.all([
    followId('project_id', overview.projects),
    followId('activeSavedViewId', overview.views),
  ]);
  live.overview = overview;
  publish('change');
});

function changed() {
  live.changes++;
  // After the lists have asked for their rows, which matter more than the counts.
  setTimeout(refreshOverview);
}

/** Shows an edit as soon as it is on disk, without waiting for the engine to report it. */
async function commit<T>(edit: Promise<T>): Promise<T> {
  const result = await edit;
  changed();
  publish('save');
  return result;
}

function hear(event: Event) {
  if (event.kind === 'changed') changed();
  else if (event.kind === 'status') live.status = event.data;
  else if (event.kind === 'settings') live.settings = event.data;
  else if (event.kind === 'sync') syncManager.emit(event.data);
}

async function read() {
  const { state, settings, status, hasTasks, today } = await call('start');
  Object.assign(live, { view: state, settings, status, hasTasks, overview: { ...live.overview, today } });
}

async function load() {
  await onEngine(hear);
  await read();
  setTimeout(refreshOverview);
}

const loaded = () => (loading ??= load());

async function saveView() {
  clearTimeout(saveTimer);
  const changes = unsavedView;
  if (Object.keys(changes).length === 0) return;
  unsavedView = {};
  await call('changeViewState', { changes });
  publish('save');
}

const editTasks = (edit: TaskEdit) => commit(call('editTasks', { edit }));
const editView = (edit: ViewEdit) => commit(call('editView', { edit }));
const shelve = (shelf: string) => (ids: string | string[]) =>
  editTasks({ ids: [ids].flat(), set: { shelf } });

export const StateManager = {
  syncManager,

  init: () => loaded().then(() => publish('load')),

  subscribe(subscriber: Subscriber) {
    subscribers.add(subscriber);
    return () => void subscribers.delete(subscriber);
  },

  /** The whole state, with every task. It takes as long as the list is: the window itself reads pages. */
  async getState() {
    await loaded();
    const [tasks, overview] = await Promise.all([call('allTasks'), call('overview')]);
    live.overview = overview;
    return { ...snapshot(), tasks };
  },

  /** Stores the parts of a state that are chosen. The rest, tasks included, changes only through edits. */
  async setState(state: Partial<ViewState>) {
    const changes = Object.fromEntries(Object.entries(state).filter(([name]) => name in live.view));
    await saveView();
    live.view = await commit(call('changeViewState', { changes }));
  },

  /** Forgets this computer's copy. The server keeps its tasks, and unsent changes wait for review. */
  async clearState() {
    await saveView();
    await call('clearState');
    await read();
    changed();
    publish('clear');
  },

  /** Changes what the window shows at once, and stores it a moment later. */
  updateState(changes: Partial<ViewState>) {
    live.view = { ...live.view, ...changes };
    Object.assign(unsavedView, changes);
    clearTimeout(saveTimer);
    saveTimer = setTimeout(saveView, SAVE_VIEW_AFTER_MS);
    publish('change');
  },
  /** Stores now what `updateState` would store later. */
  flush: saveView,

  async changeSettings(changes: Partial<Settings>) {
    live.settings = await call('changeSettings', { changes });
  },

  addTask: (task: string | Fields, category?: string) =>
    commit(
      call('addTask', {
        fields: typeof task === 'string' ? { text: task, ...(category && { category }) } : task,
      }),
    ),
  quickAdd: (text: string, literal: boolean, defaults: Fields) =>
    commit(call('quickAdd', { text, literal, defaults })),
  /** `seen` has the values that were on screen when editing began, so that later ones become conflicts. */
  updateTask: (ids: string | string[], set: Fields, seen: Fields = {}, seenIn: Record<string, Fields> = {}) =>
    editTasks({ ids: [ids].flat(), set, seen, seenIn }),
  /** Toggles take turns, so that two in a row cancel out. */
  toggleTask(id: string) {
    const toggled = toggling.then(async () => {
      const completed = !(await call('detail', { id }))?.task.completed;
      return editTasks({ ids: [id], set: { completed } });
    });
    toggling = toggled.catch(() => {});
    return toggled;
  },
  /** Archives every completed task, as one step of undo, and says how many. */
  async clearCompleted() {
    const done = (await call('allTasks')).filter((task) => task.completed && !task.archived && !task.deleted);
    if (done.length > 0) await shelve('archived')(done.map(({ id }) => id));
    return done.length;
  },
  archiveTask: shelve('archived'),
  restoreTask: shelve('active'),
  deleteTask: shelve('deleted'),
  replaceWithCopy: (id: string, set: Fields) => commit(call('replaceWithCopy', { id, set })),
  editProject: (edit: ProjectEdit) => commit(call('editProject', { edit })),
  undo: () => commit(call('undo')),
  redo: () => commit(call('redo')),

  getSavedViews: async () => (await call('overview')).views,
  setActiveSavedView: (id: string | null): Promise<void> => StateManager.setState({ activeSavedViewId: id }),
  addSavedView: (name: string) => editView({ action: 'add', name, state: live.view }),
  updateSavedView: (id: string) => editView({ action: 'replace', id, state: live.view }),
  renameSavedView: (id: string, name: string) => editView({ action: 'rename', id, name }),
  removeSavedView: (id: string) => editView({ action: 'delete', id }),
  async applySavedView(id: string) {
    await saveView();
    live.view = await call('openView', { id });
    publish('change');
  },
};
