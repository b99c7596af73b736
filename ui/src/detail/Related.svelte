<!-- @component A task's subtasks, and the tasks that it waits for. -->
<script lang="ts" module>
  import { Entry } from '../editing/entry.svelte';

  /** By the parent's id, so that looking at another task loses nothing that was typed. */
  const entries: Record<string, Entry> = {};
</script>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { place } from '../app/place.svelte';
  import type { Detail } from '../bindings/Detail';
  import type { TaskRow } from '../bindings/TaskRow';
  import { keyOf } from '../kit/keys';
  import { StateManager } from '../offline/state-manager';
  import { edit, only } from '../tasks/actions';
  import Due from '../tasks/Due.svelte';
  import { pickDependency } from '../tasks/pickers';
  import { selection } from '../tasks/selection.svelte';
  import Tick from '../tasks/Tick.svelte';
  import { figure } from '../tasks/words';

  const { detail }: { detail: Detail } = $props();
  const { row, subtasks, subtaskCount, dependencies } = $derived(detail);
  const subtask = $derived((entries[row.id] ??= new Entry()));

  function onkeydown(event: KeyboardEvent) {
    const key = keyOf(event);
    if (key === 'Enter')
      void subtask.submit((text) => StateManager.quickAdd(text, true, { parent_task_id: row.id }));
    else if (key === 'Escape') selection.rows?.screen?.focus();
  }

  const detach = (task: TaskRow) => edit(only(task), { parent_task_id: null });
  const stopWaiting = (task: TaskRow) =>
    edit(only(row), { dependency_ids: row.dependency_ids.filter((id) => id !== task.id) });
</script>

{#snippet tasks(list: TaskRow[], removal: string, remove: (task: TaskRow) => unknown)}
  {#each list as task (task.id)}
    <div class="line">
      <Tick {task} tabindex={0} />
      <button
        class={['clip grow', { muted: task.status === 'completed' }]}
        onclick={() => place.showTask(task.id)}
      >
        <bdi>{task.title}</bdi>
      </button>
      {#if task.shelf === 'active'}<Due {task} />{:else}<span class="chip">{task.shelf}</span>{/if}
      <button class="icon" aria-label={removal} title={removal} onclick={() => remove(task)}>
        <X size={13} />
      </button>
    </div>
  {/each}
{/snippet}

<section aria-label="Subtasks">
  <h2>Subtasks</h2>
  {@render tasks(subtasks, 'Move to the top level', detach)}
  {#if subtaskCount > subtasks.length}<p class="line muted">
      And {figure(subtaskCount - subtasks.length)} more, in the list.
    </p>{/if}
  <label class="line add">
    <Plus size={14} />
    <input
      id="addSubtask"
      class="grow"
      dir="auto"
      aria-label="Add a subtask"
      placeholder="Add a subtask"
      autocomplete="off"
      bind:value={subtask.text}
      {onkeydown}
    />
  </label>
  {#if subtask.error}<p class="problem" role="alert">{subtask.error}</p>{/if}
</section>

<section aria-label="Waits for">
  <h2>Waits for</h2>
  {@render tasks(dependencies, 'Stop waiting for it', stopWaiting)}
  <button class="line add muted" onclick={(event) => pickDependency(only(row), event.currentTarget)}>
    <Plus size={14} />Add a dependency
  </button>
</section>

<style>
  .line {
    display: flex;
    align-items: center;
    gap: 5px;
    width: 100%;
    height: 30px;
    padding-left: 4px;
    border-radius: var(--radius);
  }
  .line:hover {
    background: var(--hover);
  }
  .grow {
    text-align: left;
  }
  .line:not(:hover) .icon:not(:focus) {
    opacity: 0;
  }
  .add {
    gap: 10px;
    padding-left: 9px;
    color: var(--muted);
  }
  label:focus-within {
    box-shadow: inset 0 0 0 1px var(--accent-line);
  }
  input {
    color: var(--text);
    outline: none;
  }
</style>
