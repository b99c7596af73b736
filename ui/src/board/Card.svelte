<script lang="ts">
  import type { TaskRow } from '../bindings/TaskRow';
  import Due from '../tasks/Due.svelte';
  import Marks from '../tasks/Marks.svelte';
  import PriorityIcon from '../tasks/PriorityIcon.svelte';

  const { task }: { task: TaskRow } = $props();
</script>

<div class="task">
  <div class={['title', { muted: task.status === 'completed' }]} dir="auto">{task.title}</div>
  <div class="actions">
    {#if task.priority !== 'medium'}<PriorityIcon priority={task.priority} />{/if}
    <span class="muted clip grow">{task.owner ?? (task.labels[0] && `#${task.labels[0]}`)}</span>
    <Marks {task} />
    <Due {task} />
  </div>
</div>

<style>
  .task {
    height: 78px;
    padding: 8px 10px 8px 11px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: linear-gradient(var(--row, transparent) 0 0), var(--raised);
    box-shadow: inset 0 0 0 1px var(--row-ring, transparent);
  }
  .title {
    display: -webkit-box;
    height: 36px;
    overflow: hidden;
    overflow-wrap: anywhere;
    line-height: 18px;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .actions {
    gap: 5px;
    height: 18px;
    margin-top: 6px;
    font-size: 12px;
  }
</style>
