<!-- @component A line to each task from those it waits for, where both are near the screen. -->
<script lang="ts">
  import type { TaskRow } from '../bindings/TaskRow';
  import { scale } from './scale.svelte';
  import { spanOf } from './span';

  /** `tasks` are on the lines from `offset`. */
  const { tasks, offset, height }: { tasks: TaskRow[]; offset: number; height: number } = $props();

  const links = $derived.by(() => {
    const ends = new Map(tasks.map((task, n) => [task.id, { ...spanOf(task), y: (n + 0.5) * height }]));
    return tasks.flatMap((task) =>
      task.dependency_ids.flatMap((id) => {
        const [from, to] = [ends.get(id), ends.get(task.id)];
        if (!from || !to) return [];
        const [start, end] = [scale.x(from.last + 1), scale.x(to.first)];
        const between = to.y + (from.y < to.y ? -height : height) / 2;
        const detour = end - start < 16 ? `V${between}H${end - 9}` : '';
        return {
          isLate: to.first < from.last,
          path: `M${start} ${from.y}h7${detour}V${to.y}H${end - 1}m-3 -3l3 3l-3 3`,
        };
      }),
    );
  });
</script>

<svg aria-hidden="true" style:top="{offset * height}px" height={tasks.length * height}>
  {#each links as { path, isLate }, n (n)}<path class={['link', { late: isLate }]} d={path} />{/each}
</svg>

<style>
  svg {
    position: absolute;
    left: var(--titles);
    width: calc(100% - var(--titles));
    fill: none;
    stroke: var(--faint);
    stroke-linejoin: round;
    pointer-events: none;
  }
  .late {
    stroke: var(--warning);
  }
</style>
