<script lang="ts">
  import type { TaskRow } from '../bindings/TaskRow';
  import { live } from '../offline/live.svelte';
  import { shortDay } from './days';

  const { task }: { task: TaskRow } = $props();
  const day = $derived(task.due_date);
  const isOpen = $derived(task.status !== 'completed' && task.shelf === 'active');
</script>

<span class={['due', isOpen && day && { late: day < live.today, today: day === live.today }]}>
  {day && shortDay(day, live.today)}
</span>

<style>
  .due {
    flex: none;
    color: var(--due-colour, var(--muted));
    font-size: var(--due-size, 12px);
    white-space: nowrap;
  }
  .late {
    color: var(--danger);
  }
  .today {
    color: var(--accent-text);
  }
</style>
