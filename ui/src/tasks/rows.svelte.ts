// The part of one list that is near the screen, and the cursor on it.

import type { Page } from '../bindings/Page';
import type { PageLine } from '../bindings/PageLine';
import type { Query } from '../bindings/Query';
import { call } from '../offline/bridge';
import { coalesce } from '../offline/coalesce';
import { readPage, taskOn } from './query';

/** Folding a group changes the query, but the user is still in the same list. */
export const listOf = (query: Query) => JSON.stringify({ ...query, collapsed: [] });

export class Rows {
  page = $state.raw<Page & { offset: number; query: Query }>();
  /** The line that the keyboard is on, or -1. */
  cursor = $state(-1);
  /** What is on that line, remembered while it is scrolled away. */
  current = $state.raw<PageLine>();
  /** Where a range of checked tasks starts. */
  anchor = -1;
  /** Set by the component that draws the list. */
  screen?: { scrollTo(index: number): void; focus(): void; lines(): number };

  /** Set by a view that can edit the title under the cursor in place. */
  rename?: () => void;

  #wanted?: { query: Query; key: string; first: number; last: number; changes: number };
  #asked = 0;
  #shown = 0;
  #refresh = coalesce(() => this.#fetch());

  get total() {
    return this.page?.total ?? 0;
  }

  at(index: number): PageLine | undefined {
    return this.page?.lines[index - this.page.offset];
  }

  indexOf(id: string): number | undefined {
    const index = this.page?.lines.findIndex((line) => taskOn(line)?.id === id) ?? -1;
    return this.page && index >= 0 ? this.page.offset + index : undefined;
  }

  /** A new query is sent at once. Scrolling and changes to the store share one request at a time. */
  want(query: Query, first: number, last: number, changes: number) {
    const [old, key] = [this.#wanted, JSON.stringify(query)];
    this.#wanted = { query, key, first, last, changes };
    const isHeld = (index: number) => this.at(Math.max(0, Math.min(index, this.total - 1))) !== undefined;
    // A screenful is held on each side. More is asked for when half of that is used up.
    const margin = Math.ceil((last - first) / 2);
    if (old?.key !== key) void this.#fetch();
    else if (old.changes !== changes) void this.#refresh();
    else if (this.total > 0 && !(isHeld(first - margin) && isHeld(last + margin))) void this.#refresh();
  }

  point(index: number) {
    this.cursor = Math.min(Math.max(index, 0), this.total - 1);
    this.current = this.at(this.cursor);
  }

  async #fetch() {
    if (!this.#wanted) return;
    const { query, key, first, last } = this.#wanted;
    const spare = last - first;
    const [turn, offset] = [++this.#asked, Math.max(0, first - spare)];
    const page = await readPage({ query, offset, limit: last + spare + 1 - offset });
    if (turn < this.#shown || key !== this.#wanted.key) return;
    const old = this.page;
    [this.#shown, this.page] = [turn, { ...page, offset, query }];
    if (old && listOf(old.query) !== listOf(query))
      [this.cursor, this.anchor, this.current] = [-1, -1, undefined];
    else if (this.cursor >= 0) await this.#keepCursor(query, old?.revision !== page.revision);
  }

  /** The cursor stays with its task. If that has left the list, it goes to the one that took its place. */
  async #keepCursor(query: Query, hasChanged: boolean) {
    const id = taskOn(this.current)?.id;
    const near = id ? this.indexOf(id) : this.cursor;
    if (near !== undefined) return this.point(near);
    if (!id || !hasChanged) return;
    const far = await call('locate', { query, id });
    if (taskOn(this.current)?.id !== id) return;
    if (far === null) this.point(this.cursor);
    else this.cursor = far;
  }
}
