<!-- @component Claim, release and retry, for the task that is open or under the cursor. -->
<script lang="ts">
  import { isAvailable, type Command } from '../commands/command';
  import { live } from '../offline/live.svelte';
  import { selection } from '../tasks/selection.svelte';
  import { AGENT_COMMANDS } from './agent-commands';

  let isBusy = $state(false);

  /** A second retry would count twice. */
  async function run(command: Command, anchor: Element) {
    if (isBusy) return;
    isBusy = true;
    try {
      await command.run(anchor);
    } finally {
      isBusy = false;
    }
  }
</script>

<div class="actions">
  {#each AGENT_COMMANDS.filter(isAvailable) as command (command.icon)}
    <button
      class="button"
      disabled={!live.online}
      aria-busy={isBusy}
      onclick={(event) => run(command, event.currentTarget)}
    >
      <command.icon size={13} />{command.title}
    </button>
  {/each}
  {#if !live.online}<span class="muted">
      Claim, release and retry work only online.
    </span>{:else if !selection.target}<span class="muted">
      Pick a task to claim, release or retry it.
    </span>{/if}
</div>

<style>
  .actions {
    flex-wrap: wrap;
    font-size: 12px;
  }
</style>
