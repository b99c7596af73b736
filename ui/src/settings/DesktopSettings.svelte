<!-- @component The settings that the OS has a say in. -->
<script lang="ts">
  import type { Desktop } from '../bindings/Desktop';
  import { call, onShell } from '../offline/bridge';
  import Setting from './Setting.svelte';
  import ShortcutField from './ShortcutField.svelte';
  import Toggle from './Toggle.svelte';

  let desktop = $state.raw<Desktop>();
  const refresh = async () => (desktop = await call('desktop'));

  $effect(() => {
    void refresh();
    const listening = onShell('main', ({ kind }) => kind === 'startAtLogin' && void refresh());
    return () => void listening.then((stop) => stop());
  });
</script>

{#if desktop}
  {#if desktop.hasGlobalShortcuts}
    <Setting title="Quick add shortcut" text="Works in any program."><ShortcutField /></Setting>
  {:else}
    <Setting
      title="Quick add shortcut"
      text="Under Wayland, bind this command to a key in your desktop’s keyboard settings."
    >
      <input class="field" aria-label="Command for quick add" readonly value="clawtray --quick-add" />
    </Setting>
  {/if}
  <Toggle
    title="Start at login"
    text="Into the tray, with no window."
    on={desktop.startAtLogin}
    onchange={(on) => call('startAtLogin', { on })}
  />
{/if}
