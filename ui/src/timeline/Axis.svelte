<!-- @component The calendar behind the bars: months, days, weekends and today. -->
<script lang="ts">
  import { live } from '../offline/live.svelte';
  import { dayAt, dayFormat, dayNumber, monthAndYear, weekday } from '../tasks/days';
  import { scale } from './scale.svelte';

  const { width }: { width: number } = $props();

  const shortMonth = dayFormat({ month: 'short', year: 'numeric' });
  /** Room for a month's name. */
  const NAME_PX = 110;
  const numbers = $derived(
    Array.from({ length: Math.ceil(width / scale.dayWidth) + 1 }, (_, n) => Math.floor(scale.origin) + n),
  );
  const days = $derived(numbers.map((number) => ({ x: scale.x(number), day: dayAt(number) })));
  const firsts = $derived(days.filter(({ day }, n) => n === 0 || day.endsWith('-01')));
  const ticks = $derived(
    days.filter(({ day }) => scale.zoom === 'days' || (scale.zoom === 'weeks' && weekday(day) === 0)),
  );
  const saturdays = $derived(scale.zoom === 'months' ? [] : days.filter(({ day }) => weekday(day) === 5));
</script>

<div class="axis" aria-hidden="true">
  {#each saturdays as { x }, n (n)}<span
      class="weekend"
      style:left="{x}px"
      style:width="{2 * scale.dayWidth}px"
    ></span>{/each}
  {#each firsts as { x, day }, n (n)}
    {#if n > 0 || (firsts[1]?.x ?? NAME_PX) >= NAME_PX}
      <strong class={{ first: n === 0 }} style:left="{Math.max(x, 0)}px">
        {(scale.zoom === 'months' ? shortMonth : monthAndYear)(day)}
      </strong>
    {/if}
  {/each}
  <span id="todayMarker" style:left="{scale.x(dayNumber(live.today) + 0.5)}px"></span>
  {#each ticks as { x, day }, n (n)}
    <span class={['tick', { today: day === live.today }]} style:left="{x + scale.dayWidth / 2}px">
      {Number(day.slice(8))}
    </span>
  {/each}
</div>

<style>
  .axis {
    position: absolute;
    inset: 0 0 0 var(--titles);
    overflow: hidden;
    border-left: 1px solid var(--line);
    font-size: 12px;
    pointer-events: none;
  }
  .axis > * {
    position: absolute;
  }
  .weekend {
    inset-block: var(--head) 0;
    background: var(--hover);
  }
  strong {
    inset-block: 0;
    padding: 5px 8px;
    border-left: 1px solid var(--line);
    white-space: nowrap;
  }
  .first {
    border: 0;
  }
  .tick {
    top: 27px;
    width: 22px;
    margin-left: -11px;
    border-radius: 9px;
    color: var(--muted);
    line-height: 18px;
    text-align: center;
  }
  .today {
    background: var(--accent);
    color: #fff;
    font-weight: 600;
  }
  #todayMarker {
    inset-block: 44px 0;
    border-left: 1px solid var(--accent-line);
  }
</style>
