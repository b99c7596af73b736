<!-- @component A list of any length, of which only the lines on screen exist. All are the same height. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { PageLine } from '../bindings/PageLine';
  import type { Query } from '../bindings/Query';
  import { showTaskMenu } from '../commands/menus';
  import { viewport } from '../kit/viewport.svelte';
  import { call } from '../offline/bridge';
  import { live } from '../offline/live.svelte';
  import { taskOn } from './query';
  import { listOf, type Rows } from './rows.svelte';
  import { selection } from './selection.svelte';

  interface Props {
    rows: Rows;
    query: Query;
    height: number;
    label: string;
    line: Snippet<[PageLine, number]>;
    /** Drawn over the lines, and scrolled with them. */
    overlay?: Snippet<[first: number, last: number]>;
    empty?: Snippet;
  }
  const { rows, query, height, label, line, overlay, empty }: Props = $props();

  /** How far past each edge lines are drawn, and the least that the window has above and below a list. */
  const [OVERSCAN_PX, CHROME_PX] = [40, 120];
  const uid = $props.id();
  let scroller: HTMLElement;
  let grid: HTMLElement;
  let scrollTop = $state(0);

  // Counted from the window's height, so that the first request waits for no layout.
  const slots = $derived(
    Math.ceil((Math.max(viewport.height - CHROME_PX, 0) + 2 * OVERSCAN_PX) / height) + 1,
  );
  const first = $derived(Math.max(0, Math.floor((scrollTop - OVERSCAN_PX) / height)));
  const last = $derived(first + slots - 1);
  const list = $derived(listOf(query));
  const shown = $derived(
    Array.from({ length: slots }, (_, n) => first + n).flatMap((index) => {
      const content = rows.at(index);
      return content ? [{ index, content }] : [];
    }),
  );
  const cursor = $derived(selection.rows === rows ? rows.cursor : -1);

  $effect.pre(() => {
    void list;
    untrack(() => {
      if (scrollTop > 0) scroller.scrollTop = scrollTop = 0;
      selection.uncheck();
    });
  });

  $effect.pre(() => {
    const wanted = [query, first, last, live.changes] as const;
    untrack(() => rows.want(...wanted));
  });

  $effect(() => {
    rows.screen = {
      scrollTo(index) {
        const lowest = (index + 1) * height - scroller.clientHeight;
        scroller.scrollTop = Math.max(lowest, Math.min(scroller.scrollTop, index * height));
        scrollTop = scroller.scrollTop;
      },
      focus: () => grid.focus({ preventScroll: true }),
      lines: () => Math.floor(scroller.clientHeight / height),
    };
    untrack(() => {
      if (!selection.rows?.screen) selection.rows = rows;
    });
    return () => {
      rows.screen = rows.current = undefined;
    };
  });

  $effect(() => {
    const { sought } = selection;
    if (!sought || !rows.page) return;
    const { query } = rows.page;
    void call('locate', { query, id: sought.id }).then((index) => {
      // A page from before the task came here would put the cursor on its neighbour. The next page tries again.
      const isStale =
        index !== null &&
        (index >= rows.total || (rows.at(index) && taskOn(rows.at(index))?.id !== sought.id));
      if (index === null || isStale || selection.sought !== sought) return;
      [selection.rows, selection.sought] = [rows, undefined];
      rows.point(index);
      rows.screen?.scrollTo(index);
      if (sought.focus) rows.screen?.focus();
    });
  });

  function openMenu(event: MouseEvent, index: number) {
    event.preventDefault();
    selection.point(rows, index);
    const task = selection.cursorTask;
    if (task && !selection.checked.has(task.id)) selection.uncheck();
    if (task) showTaskMenu(new DOMRect(event.clientX, event.clientY));
  }
</script>

<div class="scroller" bind:this={scroller} onscroll={() => (scrollTop = scroller.scrollTop)}>
  <div
    bind:this={grid}
    role="treegrid"
    tabindex="0"
    aria-label={label}
    aria-multiselectable="true"
    aria-rowcount={rows.total}
    aria-activedescendant={shown.some(({ index }) => index === cursor) ? `${uid}-${cursor}` : undefined}
    style:height="{rows.total * height}px"
    onfocus={() => (selection.rows = rows)}
    onkeyup={({ key }) => key === 'Tab' && rows.cursor < 0 && rows.point(Math.ceil(scrollTop / height))}
  >
    <!-- Keyed by slot, so that scrolling and searching refill elements instead of making new ones. -->
    {#each shown as { index, content } (index % slots)}
      {const task = $derived(taskOn(content))}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the grid has the focus and the keys) -->
      <div
        id="{uid}-{index}"
        role="row"
        class={{ cursor: index === cursor, opened: task && task.id === selection.opened }}
        data-task-id={task?.id}
        aria-rowindex={index + 1}
        aria-level={content.kind === 'task' ? content.depth + 1 : 1}
        aria-expanded={content.kind === 'group' || content.subtasks > 0 ? !content.collapsed : undefined}
        aria-selected={task && selection.checked.has(task.id)}
        style:top="{index * height}px"
        style:height="{height}px"
        onclick={(event) => event.defaultPrevented || selection.click(event, rows, index)}
        oncontextmenu={(event) => openMenu(event, index)}
      >
        {@render line(content, index)}
      </div>
    {/each}
  </div>
  {@render overlay?.(first, last)}
  {#if rows.page?.total === 0}{@render empty?.()}{/if}
</div>

<style>
  .scroller {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    contain: strict;
  }
  [role='treegrid'] {
    position: relative;
    outline: none;
  }
  [role='row'] {
    position: absolute;
    inset-inline: 0;
    contain: strict;
    /* Without kerning, text is quicker to measure. */
    text-rendering: optimizeSpeed;
    --row: transparent;
    --row-ring: transparent;
  }
  [role='row']:hover {
    --row: var(--hover);
  }
  [role='row'].cursor,
  [role='row'].opened {
    --row: var(--active);
  }
  [role='row'][aria-selected='true'] {
    --row: var(--accent-wash);
  }
  [role='treegrid']:focus .cursor {
    --row-ring: var(--accent-line);
  }
</style>
