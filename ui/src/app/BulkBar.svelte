<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import X from '@lucide/svelte/icons/x';
  import { isAvailable } from '../commands/command';
  import { showTaskMenu } from '../commands/menus';
  import { TASK_COMMANDS } from '../commands/task-commands';
  import { selection } from '../tasks/selection.svelte';
  import { figure } from '../tasks/words';

  /** The commands with these keys get a button. The rest are in the menu. */
  const COMMON = ['c', 's', 'p', 'a', 'l', 'd', 'e', 'Delete'];
</script>

{#if selection.checked.size > 0}
  <div class="bar" role="toolbar" aria-label="Selected tasks">
    <strong class="grow clip" role="status">{figure(selection.checked.size)} selected</strong>
    {#each TASK_COMMANDS.filter((command) => COMMON.includes(command.keys?.[0] ?? '') && isAvailable(command)) as command (command.title)}
      <button
        class="icon"
        title={command.title}
        aria-label={command.title}
        onclick={(event) => command.run(event.currentTarget)}
      >
        <command.icon size={15} />
      </button>
    {/each}
    <button
      class="icon"
      title="More"
      aria-label="More"
      onclick={(event) => showTaskMenu(event.currentTarget)}
    >
      <Ellipsis size={15} />
    </button>
    <button
      class="icon"
      title="Clear selection"
      aria-label="Clear selection"
      onclick={() => selection.uncheck()}
    >
      <X size={15} />
    </button>
  </div>
{/if}

<style>
  .bar {
    display: flex;
    align-items: center;
    gap: 4px;
    margin: 8px;
    padding: 5px 8px 5px 14px;
    border: 1px solid var(--accent-line);
    border-radius: var(--radius-large);
    background: var(--raised);
  }
</style>
