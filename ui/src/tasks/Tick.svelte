<!-- @component A task's status, which completes or reopens it when clicked. -->
<script lang="ts">
  import type { TaskRow } from '../bindings/TaskRow';
  import { only, toggleDone } from './actions';
  import StatusIcon from './StatusIcon.svelte';
  import { sentence } from './words';

  const { task, tabindex = -1 }: { task: TaskRow; tabindex?: number } = $props();
  const label = $derived(`${sentence(task.status)}: ${task.status === 'completed' ? 'reopen' : 'complete'}`);

  function onclick(event: MouseEvent) {
    event.preventDefault();
    void toggleDone(only(task));
  }
</script>

<button
  class="tick"
  {tabindex}
  aria-label={label}
  title={label}
  {onclick}
  onmousedown={(event) => event.preventDefault()}
>
  <StatusIcon status={task.status} />
</button>

<style>
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 24px;
    border-radius: 50%;
  }
  button:hover {
    background: var(--accent-wash);
  }
</style>
