<!-- @component Records the global shortcut by having it pressed. -->
<script lang="ts">
  import Keys from '../kit/Keys.svelte';
  import { live } from '../offline/live.svelte';
  import { StateManager } from '../offline/state-manager';

  let isRecording = $state(false);
  const shortcut = $derived(live.settings.shortcut);
  const set = (keys: string) => StateManager.changeSettings({ shortcut: keys });

  function record({ currentTarget }: { currentTarget: HTMLElement }) {
    // On macOS a click gives a button no focus.
    currentTarget.focus();
    isRecording = true;
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isRecording || event.key === 'Tab') return;
    event.preventDefault();
    if (event.key === 'Escape') isRecording = false;
    // Without one of these, the key would be taken from every other program.
    if (!(event.ctrlKey || event.altKey || event.metaKey) || /^(Control|Alt|Shift|Meta|OS)/.test(event.code))
      return;
    isRecording = false;
    const held = [
      event.ctrlKey && 'Ctrl',
      event.altKey && 'Alt',
      event.shiftKey && 'Shift',
      event.metaKey && 'Super',
    ];
    void set([...held, event.code.replace(/^(Key|Digit)/, '')].filter(Boolean).join('+'));
  }
</script>

<button
  id="shortcut"
  class="button"
  title="Change the shortcut"
  onclick={record}
  onblur={() => (isRecording = false)}
  {onkeydown}
>
  {#if isRecording}Press the keys…{:else if shortcut}<Keys
      keys={shortcut.replace('CommandOrControl', 'mod')}
    />{:else}Set a shortcut{/if}
</button>
{#if shortcut}<button class="quiet" onclick={() => set('')}>Turn off</button>{/if}
