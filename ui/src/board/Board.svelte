<script lang="ts">
  import { place } from '../app/place.svelte';
  import type { TaskRow } from '../bindings/TaskRow';
  import { useKeys } from '../commands/shortcuts.svelte';
  import { drag } from '../kit/drag';
  import { live } from '../offline/live.svelte';
  import { beginEdit, only, step } from '../tasks/actions';
  import NoTasks from '../tasks/NoTasks.svelte';
  import { workingStatuses } from '../tasks/pickers';
  import { Rows } from '../tasks/rows.svelte';
  import { selection } from '../tasks/selection.svelte';
  import StatusIcon from '../tasks/StatusIcon.svelte';
  import VirtualRows from '../tasks/VirtualRows.svelte';
  import { figure, sentence } from '../tasks/words';
  import Card from './Card.svelte';

  const HEIGHT = 84;
  /** A card held this near a side of the board scrolls it. */
  const EDGE_PX = 48;

  let board: HTMLElement;
  let held = $state.raw<{
    task: TaskRow;
    left: number;
    top: number;
    width: number;
    x: number;
    over?: string;
  }>();
  let carried = { id: '', moves: 0 };

  const rowsByStatus: Record<string, Rows> = Object.create(null);
  const statuses = $derived(
    place.query.filter === 'archived' ? live.overview.counts.statuses : workingStatuses(),
  );
  const columns = $derived(
    statuses.map((status) => ({ status, rows: (rowsByStatus[status] ??= new Rows()) })),
  );
  const isEmpty = $derived(columns.length > 0 && columns.every(({ rows }) => rows.page?.total === 0));

  // The keys start in the first column that has cards.
  $effect(() => {
    if (selection.rows?.total && selection.rows.screen) return;
    const first = columns.find(({ rows }) => !rows.page || rows.total > 0);
    if (!first?.rows.page) return;
    selection.rows = first.rows;
    if (board.contains(document.activeElement)) first.rows.screen?.focus();
  });

  $effect(() => {
    void selection.rows;
    board
      .querySelector('.cursor')
      ?.closest('section')
      ?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
  });

  const isHolding = $derived(held !== undefined);
  $effect(() => {
    if (!isHolding) return;
    const timer = setInterval(() => {
      const [{ left, right }, x] = [board.getBoundingClientRect(), held?.x ?? NaN];
      board.scrollLeft += x < left + EDGE_PX ? -12 : x > right - EDGE_PX ? 12 : 0;
    }, 16);
    return () => clearInterval(timer);
  });

  function pickUp(down: PointerEvent & { currentTarget: Element }, task: TaskRow) {
    const { left, top, width } = down.currentTarget.getBoundingClientRect();
    let setStatus: ReturnType<typeof beginEdit> | undefined;
    drag(down, {
      move({ x, y }) {
        setStatus ??= beginEdit(
          selection.checked.has(task.id) ? { ids: [...selection.checked] } : only(task),
          'status',
        );
        const over = document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-column]')?.dataset.column;
        held = { task, left: left + x - down.x, top: top + y - down.y, width, x, over };
      },
      async end(isDropped) {
        const status = held?.over;
        held = undefined;
        if (!isDropped || !status || status === task.status) return;
        await setStatus?.(status);
        selection.reveal(task.id, true);
      },
    });
  }

  function cross(direction: number) {
    const order = direction > 0 ? columns : columns.toReversed();
    const next = order
      .slice(order.findIndex(({ rows }) => rows === selection.rows) + 1)
      .find(({ rows }) => rows.total > 0);
    if (next) selection.point(next.rows, selection.rows?.cursor ?? 0);
  }

  async function carry(direction: number) {
    // Until the card shows up in its new column, the cursor is on the one that took its place.
    const isOnItsWay = carried.moves > 0 || selection.sought?.id === carried.id;
    const id = isOnItsWay ? carried.id : selection.cursorTask?.id;
    if (!id) return;
    carried = { id, moves: carried.moves + 1 };
    await step(id, (task) => {
      const status = statuses[statuses.indexOf(task.status) + direction];
      return status ? { status } : undefined;
    }).finally(() => carried.moves--);
    selection.reveal(id, true);
  }

  useKeys([
    { title: 'Previous column', keys: ['ArrowLeft'], run: () => cross(-1) },
    { title: 'Next column', keys: ['ArrowRight'], run: () => cross(1) },
    { title: 'Move the card left', keys: ['shift+ArrowLeft'], run: () => carry(-1) },
    { title: 'Move the card right', keys: ['shift+ArrowRight'], run: () => carry(1) },
  ]);
</script>

{#if isEmpty}<NoTasks />{/if}
<div class={['board', { empty: isEmpty }]} bind:this={board}>
  {#each columns as { status, rows } (status)}
    <section class={{ over: held?.over === status && held.task.status !== status }} data-column={status}>
      <h2 class="actions">
        <StatusIcon {status} /><span class="clip">{sentence(status)}</span><span class="muted">
          {rows.page && figure(rows.page.tasks)}
        </span>
      </h2>
      <VirtualRows {rows} query={{ ...place.query, status }} height={HEIGHT} label={sentence(status)}>
        {#snippet line(line)}
          {#if line.kind === 'task'}
            <!-- svelte-ignore a11y_interactive_supports_focus (the grid has the focus, and keys that do the same) -->
            <div
              role="gridcell"
              class={{ lifted: held?.task.id === line.task.id }}
              onpointerdown={(event) => pickUp(event, line.task)}
            >
              <Card task={line.task} />
            </div>
          {/if}
        {/snippet}
      </VirtualRows>
    </section>
  {/each}
</div>
{#if held}
  <div
    class="held"
    aria-hidden="true"
    style:width="{held.width}px"
    style:translate="{held.left}px {held.top}px"
  >
    <Card task={held.task} />
  </div>
{/if}

<style>
  .board {
    display: flex;
    flex: 1;
    gap: 8px;
    min-height: 0;
    padding: 10px 12px;
    overflow-x: auto;
    scroll-padding: 12px;
  }
  .empty {
    display: none;
  }
  section {
    display: flex;
    flex: 1 0 198px;
    flex-direction: column;
    min-width: 0;
    border-radius: var(--radius-large);
    background: var(--sunken);
  }
  .over {
    background: var(--accent-wash);
  }
  h2 {
    padding: 11px 14px 9px;
    font-size: 12px;
  }
  h2 .muted {
    font-weight: 400;
  }
  [role='gridcell'] {
    margin: 0 6px;
  }
  .lifted {
    opacity: 0.35;
  }
  .held {
    position: fixed;
    z-index: 5;
    top: 0;
    left: 0;
    border-radius: 8px;
    box-shadow: var(--shadow);
    pointer-events: none;
    --row-ring: var(--accent-line);
  }
</style>
