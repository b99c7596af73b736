<!-- @component A month to click in. From the keyboard, a day is typed into the picker above it. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { live } from '../offline/live.svelte';
  import { addDays, dayFormat, fullDay, monthAndYear, weekday } from '../tasks/days';

  const { day, onpick }: { day: string | null; onpick: (day: string) => void } = $props();

  const initial = dayFormat({ weekday: 'narrow' });
  const firstOf = (day: string) => `${day.slice(0, 8)}01`;
  let month = $derived(firstOf(day ?? live.today));
  const days = $derived(Array.from({ length: 42 }, (_, n) => addDays(month, n - weekday(month))));
</script>

<div class="calendar">
  <strong>{monthAndYear(month)}</strong>
  <button class="icon" aria-label="Previous month" onclick={() => (month = firstOf(addDays(month, -1)))}>
    <ChevronLeft size={15} />
  </button>
  <button class="icon" aria-label="Next month" onclick={() => (month = firstOf(addDays(month, 31)))}>
    <ChevronRight size={15} />
  </button>
  {#each days.slice(0, 7) as each (each)}<span class="muted" aria-hidden="true">{initial(each)}</span>{/each}
  {#each days as each (each)}
    <button
      class={['day', { muted: firstOf(each) !== month, today: each === live.today }]}
      tabindex="-1"
      aria-label={fullDay(each)}
      aria-pressed={each === day}
      onclick={() => onpick(each)}
    >
      {Number(each.slice(8))}
    </button>
  {/each}
</div>

<style>
  .calendar {
    display: grid;
    grid-template-columns: repeat(7, 1fr);
    place-items: center;
    padding: 6px 8px 8px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  strong {
    grid-column: span 5;
    justify-self: start;
    padding-left: 7px;
  }
  .day {
    width: 30px;
    height: 26px;
    border-radius: var(--radius);
  }
  .day:hover {
    background: var(--active);
  }
  .today {
    color: var(--accent-text);
    font-weight: 700;
  }
  .day[aria-pressed='true'] {
    background: var(--accent);
    color: #fff;
  }
</style>
