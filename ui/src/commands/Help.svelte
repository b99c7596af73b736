<script lang="ts">
  import { place } from '../app/place.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Keys from '../kit/Keys.svelte';
  import { COMMANDS } from './commands';
  import { viewKeys } from './shortcuts.svelte';

  const sections = $derived(
    Object.entries({ ...COMMANDS, 'In this view': viewKeys.commands }).filter(
      ([, commands]) => commands.length > 0,
    ),
  );
</script>

<Dialog title="Keyboard shortcuts" wide onclose={() => (place.isHelpOpen = false)}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it takes the first focus, so that the sheet opens at its top) -->
  <div class="sheet" tabindex="0">
    {#each sections as [title, commands] (title)}
      <section>
        <h3 class="muted">{title}</h3>
        {#each commands as { title, keys } (title)}
          {#if keys?.[0]}<div class="actions">
              <span class="grow">{title}</span><Keys keys={keys[0]} />
            </div>{/if}
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .sheet {
    columns: 210px;
    column-gap: 36px;
    outline: none;
  }
  section {
    padding-bottom: 16px;
    break-inside: avoid;
  }
  h3 {
    margin-bottom: 4px;
    font-size: 12px;
  }
  .actions {
    min-height: 25px;
  }
</style>
