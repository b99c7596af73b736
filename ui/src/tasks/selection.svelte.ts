// Which tasks a command is for: the checked ones, or else the open one, or else the one under the cursor.

import type { TaskRow } from '../bindings/TaskRow';
import { call } from '../offline/bridge';
import { taskOn } from './query';
import type { Rows } from './rows.svelte';

export interface Target {
  ids: string[];
  /** The task as it is on screen, when there is just one. */
  row?: TaskRow;
}

const NONE: ReadonlySet<string> = new Set();

class Selection {
  /** The list that the keyboard drives. A board has one for each column. */
  rows = $state.raw<Rows>();
  /** Replaced whole: a reactive set would cost a signal for each of 100,000 ids. */
  checked = $state.raw(NONE);
  /** The id of the task in the detail pane, and that task once the pane has read it. */
  opened = $state<string>();
  openedRow = $state.raw<TaskRow>();
  /** Asks the detail pane to put the focus in the title. */
  focusOnOpen = $state(false);
  /** A task for whichever list has it to put its cursor on. */
  sought = $state.raw<{ id: string; focus: boolean }>();

  readonly cursorTask = $derived(taskOn(this.rows?.current));

  get target(): Target | undefined {
    if (this.checked.size > 0) return { ids: [...this.checked] };
    const id = this.opened ?? this.cursorTask?.id;
    return id
      ? { ids: [id], row: [this.cursorTask, this.openedRow].find((row) => row?.id === id) }
      : undefined;
  }

  reveal(id: string, focus = false) {
    this.sought = { id, focus };
  }

  clear() {
    this.uncheck();
    this.opened = undefined;
  }

  uncheck() {
    this.checked = NONE;
  }

  toggle(id: string) {
    const others = [...this.checked].filter((other) => other !== id);
    this.#check(this.checked.has(id) ? others : [...others, id]);
  }

  /** Puts the cursor on a line. An open detail pane follows it. */
  point(rows: Rows, index: number) {
    [this.rows, this.sought, rows.anchor] = [rows, undefined, -1];
    rows.point(index);
    rows.screen?.scrollTo(rows.cursor);
    rows.screen?.focus();
    if (this.opened) this.opened = this.cursorTask?.id ?? this.opened;
  }

  move(lines: number) {
    if (this.rows) this.point(this.rows, this.rows.cursor + lines);
  }

  /** Checks every task from where the range began to `index`. */
  async extend(rows: Rows, index: number) {
    const anchor = [rows.anchor, rows.cursor, index].find((line) => line >= 0) ?? 0;
    this.point(rows, index);
    rows.anchor = anchor;
    await this.checkLines(Math.min(anchor, rows.cursor), Math.abs(anchor - rows.cursor) + 1);
  }

  async checkLines(offset: number, count: number) {
    const query = this.rows?.page?.query;
    if (query && offset >= 0) this.#check(await call('idsIn', { query, offset, count }));
  }

  /** A click opens a task; with Ctrl it checks it, and with Shift a range. */
  click(event: MouseEvent, rows: Rows, index: number) {
    if (event.shiftKey) return void this.extend(rows, index);
    this.point(rows, index);
    const id = this.cursorTask?.id;
    if (!id) return;
    if (event.ctrlKey || event.metaKey) return this.toggle(id);
    this.uncheck();
    this.opened = id;
  }

  #check(ids: string[]) {
    this.checked = new Set(ids);
  }
}

export const selection = new Selection();
