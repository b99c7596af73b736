import { place } from '../app/place.svelte';
import { live } from '../offline/live.svelte';
import { StateManager } from '../offline/state-manager';
import { closeTask } from '../tasks/actions';
import { selection } from '../tasks/selection.svelte';
import type { Command } from './command';

const when = () => selection.rows?.screen;
const screenful = () => selection.rows?.screen?.lines() ?? 0;
const moving = (title: string, keys: string[], lines: () => number): Command => ({
  title,
  keys,
  when,
  run: () => selection.move(lines()),
});
const extend = (lines: number) =>
  selection.rows && selection.extend(selection.rows, selection.rows.cursor + lines);

function open() {
  const id = selection.cursorTask?.id;
  if (id && id === selection.opened) selection.focusOnOpen = true;
  selection.opened = id;
}

/** Takes back one thing at a time, the latest first. */
function back() {
  if (place.page !== 'tasks') place.open('tasks');
  else if (selection.checked.size > 0) selection.uncheck();
  else if (selection.opened) closeTask();
  else if (place.isAdding) place.isAdding = false;
  else if (live.view.search) StateManager.updateState({ search: '' });
}

export const CURSOR_COMMANDS: Command[] = [
  moving('Next task', ['ArrowDown', 'j'], () => 1),
  moving('Previous task', ['ArrowUp', 'k'], () => -1),
  moving('Down a screen', ['PageDown'], screenful),
  moving('Up a screen', ['PageUp'], () => -screenful()),
  moving('First task', ['Home'], () => -Infinity),
  moving('Last task', ['End'], () => Infinity),
  { title: 'Open, then edit', keys: ['Enter'], when: () => selection.cursorTask, run: open },
  {
    title: 'Select',
    keys: ['x'],
    when,
    run: () => selection.cursorTask && selection.toggle(selection.cursorTask.id),
  },
  { title: 'Select downwards', keys: ['shift+ArrowDown', 'shift+j'], when, run: () => extend(1) },
  { title: 'Select upwards', keys: ['shift+ArrowUp', 'shift+k'], when, run: () => extend(-1) },
  {
    title: 'Select all',
    keys: ['mod+a'],
    when,
    run: () => selection.checkLines(0, selection.rows?.total ?? 0),
  },
  { title: 'Close or clear', keys: ['Escape'], run: back },
];
