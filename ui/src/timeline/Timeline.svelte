<script lang="ts">
  import ChartGantt from '@lucide/svelte/icons/chart-gantt';
  import { place } from '../app/place.svelte';
  import type { TaskRow } from '../bindings/TaskRow';
  import { useKeys } from '../commands/shortcuts.svelte';
  import { drag } from '../kit/drag';
  import Empty from '../kit/Empty.svelte';
  import Segmented from '../kit/Segmented.svelte';
  import { edit, offerUndo, only, step } from '../tasks/actions';
  import NoTasks from '../tasks/NoTasks.svelte';
  import { taskOn } from '../tasks/query';
  import { Rows } from '../tasks/rows.svelte';
  import { selection } from '../tasks/selection.svelte';
  import Tick from '../tasks/Tick.svelte';
  import VirtualRows from '../tasks/VirtualRows.svelte';
  import { quoted } from '../tasks/words';
  import Axis from './Axis.svelte';
  import Bar from './Bar.svelte';
  import Links from './Links.svelte';
  import { scale } from './scale.svelte';
  import { shifted, spanOf, type Dates, type Grip } from './span';

  const HEIGHT = 36;
  const PAN_PX = 224;
  const rows = new Rows();
  let width = $state(innerWidth);
  /** The dates of the bar being dragged, and the page that they are drawn over. */
  let held = $state.raw<{ id: string; dates: Partial<Dates>; droppedOn?: unknown }>();

  function asShown(task: TaskRow): TaskRow {
    const isHeld = held?.id === task.id && (held.droppedOn ?? rows.page) === rows.page;
    return isHeld ? { ...task, ...held?.dates } : task;
  }

  function ongrip(task: TaskRow, down: PointerEvent, grip: Grip) {
    const origin = scale.origin;
    let dates: Partial<Dates> = {};
    drag(down, {
      move({ x }) {
        dates = shifted(task, grip, Math.round((x - down.x) / scale.dayWidth + scale.origin - origin));
        held = { id: task.id, dates };
      },
      async end(isDropped) {
        held = undefined;
        if (!isDropped || Object.keys(dates).length === 0) return;
        // The bar stays where it was dropped until the next page shows it there.
        held = { id: task.id, dates, droppedOn: rows.page };
        await edit(only(task), dates).catch((error) => {
          held = undefined;
          throw error;
        });
        offerUndo(`Rescheduled ${quoted(task.title)}`);
      },
    });
  }

  function panByDragging(down: PointerEvent) {
    let last = down.x;
    drag(down, {
      move: ({ x }) => {
        scale.pan(last - x);
        last = x;
      },
      end() {},
    });
  }

  function onwheel(event: WheelEvent) {
    if (event.ctrlKey) scale.zoomBy(-Math.sign(event.deltaY));
    else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      scale.pan(event.deltaX || event.deltaY);
    else return;
    event.preventDefault();
  }

  const nudge = (grip: Grip, days: number) => () =>
    selection.cursorTask && step(selection.cursorTask.id, (task) => shifted(task, grip, days));

  useKeys([
    { title: 'Look earlier', keys: ['ArrowLeft'], run: () => scale.pan(-PAN_PX) },
    { title: 'Look later', keys: ['ArrowRight'], run: () => scale.pan(PAN_PX) },
    { title: 'Look at today', keys: ['t'], run: () => scale.show() },
    {
      title: 'Look at the task',
      keys: ['.'],
      run: () => selection.cursorTask && scale.show(spanOf(selection.cursorTask).first),
    },
    { title: 'A day earlier', keys: ['shift+ArrowLeft'], run: nudge('whole', -1) },
    { title: 'A day later', keys: ['shift+ArrowRight'], run: nudge('whole', 1) },
    { title: 'A day shorter', keys: ['alt+ArrowLeft'], run: nudge('due', -1) },
    { title: 'A day longer', keys: ['alt+ArrowRight'], run: nudge('due', 1) },
    { title: 'Zoom in', keys: ['Plus', '='], run: () => scale.zoomBy(1) },
    { title: 'Zoom out', keys: ['-'], run: () => scale.zoomBy(-1) },
  ]);
</script>

<div class="timeline" {onwheel}>
  {#if rows.page?.total !== 0}<Axis {width} />{/if}
  <div class="head" hidden={rows.page?.total === 0}>
    <div class="actions">
      <Segmented
        label="Zoom"
        names={{ days: 'Days', weeks: 'Weeks', months: 'Months' }}
        value={scale.zoom}
        onchange={(zoom) => (scale.zoom = zoom)}
      />
      <button class="quiet" onclick={() => scale.show()}>Today</button>
    </div>
    <div class="ruler" role="presentation" bind:clientWidth={width} onpointerdown={panByDragging}></div>
  </div>
  <VirtualRows {rows} query={{ ...place.query, sort: 'start', dated: true }} height={HEIGHT} label="Timeline">
    {#snippet line(line)}
      {#if line.kind === 'task'}
        <div role="gridcell">
          <div class="actions name">
            <Tick task={line.task} /><span
              class={['title clip', { muted: line.task.status === 'completed' }]}
              dir="auto"
            >
              {line.task.title}
            </span>
          </div>
          <div class="track">
            <Bar task={asShown(line.task)} {width} ongrip={(event, grip) => ongrip(line.task, event, grip)} />
          </div>
        </div>
      {/if}
    {/snippet}
    {#snippet overlay()}
      {#if rows.page}
        <Links
          tasks={rows.page.lines.flatMap((line) => taskOn(line) ?? []).map(asShown)}
          offset={rows.page.offset}
          height={HEIGHT}
        />
      {/if}
    {/snippet}
    {#snippet empty()}
      {#if place.query.search}
        <NoTasks />
      {:else}
        <Empty
          icon={ChartGantt}
          title="No tasks here have dates"
          text="In the list, press D on a task to give it a due date, and it appears on the timeline."
        >
          <button class="button" onclick={() => place.showAs('list')}>Show the list</button>
        </Empty>
      {/if}
    {/snippet}
  </VirtualRows>
</div>

<style>
  .timeline {
    --titles: clamp(256px, 32cqw, 360px);
    --head: 50px;
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .head:not([hidden]),
  [role='gridcell'] {
    display: grid;
    grid-template-columns: var(--titles) minmax(0, 1fr);
  }
  .head {
    flex: none;
    height: var(--head);
    border-bottom: 1px solid var(--line);
    font-size: 12px;
  }
  .head .actions {
    gap: 2px;
    padding-left: 20px;
  }
  .ruler {
    cursor: grab;
  }
  [role='gridcell'] {
    height: 100%;
    background: var(--row);
    box-shadow: inset 2px 0 var(--row-ring);
  }
  .name {
    gap: 6px;
    padding: 0 10px 0 18px;
  }
  .track {
    position: relative;
    overflow: hidden;
  }
</style>
