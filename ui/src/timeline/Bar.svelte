<!-- @component One task's bar, or a way to it when it is off the screen. -->
<script lang="ts">
  import type { TaskRow } from '../bindings/TaskRow';
  import { live } from '../offline/live.svelte';
  import { dayAt, shortDay } from '../tasks/days';
  import { scale } from './scale.svelte';
  import { spanOf, type Grip } from './span';

  const {
    task,
    width,
    ongrip,
  }: { task: TaskRow; width: number; ongrip: (event: PointerEvent, grip: Grip) => void } = $props();

  /** A bar is cut off this far outside the screen, however many years it lasts. */
  const BEYOND_PX = 20;
  const { first, last } = $derived(spanOf(task));
  const left = $derived(Math.max(scale.x(first), -BEYOND_PX));
  const right = $derived(Math.min(scale.x(last + 1), width + BEYOND_PX));
  const days = $derived(
    [...new Set([first, last])].map((day) => shortDay(dayAt(day), live.today)).join(' – '),
  );
  const tone = $derived(
    task.status === 'completed' ? 'done' : task.due_date && task.due_date < live.today ? 'late' : 'open',
  );

  function onpointerdown(event: PointerEvent) {
    ongrip(event, ((event.target as HTMLElement).dataset.grip as Grip | undefined) ?? 'whole');
  }

  function jump(event: MouseEvent) {
    event.preventDefault();
    scale.show(first);
  }
</script>

{#if right <= 0 || left >= width}
  <button class={['muted', right <= 0 ? 'before' : 'after']} tabindex="-1" onclick={jump}>
    {right <= 0 ? `‹ ${days}` : `${days} ›`}
  </button>
{:else}
  <div
    class="bar"
    role="presentation"
    data-tone={tone}
    style:left="{left + 1}px"
    style:width="{Math.max(right - left - 2, 6)}px"
    {onpointerdown}
  >
    {#if right - left >= 24}<span data-grip="start"></span><span data-grip="due"></span>{/if}
  </div>
  <span class="muted days" style:left="{right + 14}px">{days}</span>
{/if}

<style>
  button,
  .bar,
  .days {
    position: absolute;
    top: 8px;
    height: 20px;
    font-size: 12px;
    line-height: 20px;
    white-space: nowrap;
  }
  :global([role='row']:not(:hover, .cursor)) .days {
    display: none;
  }
  .before {
    left: 8px;
  }
  .after {
    right: 8px;
  }
  .bar {
    z-index: 1;
    display: flex;
    justify-content: space-between;
    border-radius: 5px;
    background: var(--accent);
    cursor: grab;
  }
  [data-tone='done'] {
    background: var(--line-strong);
  }
  [data-tone='late'] {
    background: var(--badge-red);
  }
  [data-grip] {
    width: 7px;
    border-radius: 5px;
    cursor: ew-resize;
  }
  .bar:hover [data-grip] {
    background: #fff5;
  }
</style>
