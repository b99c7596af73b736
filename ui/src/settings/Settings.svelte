<script lang="ts">
  import type { Strategy } from '../bindings/Strategy';
  import Page from '../kit/Page.svelte';
  import Section from '../kit/Section.svelte';
  import Segmented from '../kit/Segmented.svelte';
  import { coalesce } from '../offline/coalesce';
  import { live } from '../offline/live.svelte';
  import { StateManager } from '../offline/state-manager';
  import BackupSettings from '../safety/BackupSettings.svelte';
  import EncryptionSettings from '../safety/EncryptionSettings.svelte';
  import TransferSettings from '../transfer/TransferSettings.svelte';
  import ConnectForm from './ConnectForm.svelte';
  import DesktopSettings from './DesktopSettings.svelte';
  import Setting from './Setting.svelte';
  import Toggle from './Toggle.svelte';
  import TokenWarning from './TokenWarning.svelte';

  const STRATEGIES: Record<Strategy, string> = {
    'client-wins': 'Mine',
    'server-wins': 'Theirs',
    merge: 'Newer',
    ask: 'Ask me',
  };
  const OUTCOMES: Record<Strategy, string> = {
    'client-wins': 'your value wins',
    'server-wins': 'the server’s value wins',
    merge: 'the newer edit wins',
    ask: 'your change waits for you to choose',
  };

  const { changeSettings } = StateManager;
  const settings = $derived(live.settings);
  let myName = $state(live.settings.myName);
  const saveName = coalesce(() => changeSettings({ myName: myName.trim() }));
</script>

<Page title="Settings">
  <Section title="Server">
    <div class="stack">
      {#if !live.hasServer}<p class="muted">
          You are working locally. Connect, and your tasks are uploaded.
        </p>{/if}
      <ConnectForm />
      <TokenWarning />
    </div>
    <Setting
      title="Conflict strategy"
      text="When you and an agent change the same field, {OUTCOMES[
        settings.conflictStrategy
      ]}. Both are kept in the Sync centre."
    >
      <Segmented
        label="Conflict strategy"
        names={STRATEGIES}
        value={settings.conflictStrategy}
        onchange={(conflictStrategy) => changeSettings({ conflictStrategy })}
      />
    </Setting>
  </Section>

  <Section title="General">
    <Setting title="My name" text="Tasks with this owner are yours, and appear in Needs you.">
      <input
        id="myName"
        class="field"
        dir="auto"
        aria-label="My name"
        bind:value={
          () => myName,
          (name) => {
            myName = name;
            void saveName();
          }
        }
      />
    </Setting>
    <Setting title="Theme">
      <Segmented
        label="Theme"
        names={{ dark: 'Dark', light: 'Light', system: 'System' }}
        value={live.view.theme}
        onchange={(theme) => StateManager.updateState({ theme })}
      />
    </Setting>
    <DesktopSettings />
  </Section>

  <Section title="Notifications">
    <Toggle
      title="Connection"
      text="When the server goes away, and when it is back."
      on={settings.notifyConnection}
      onchange={(notifyConnection) => changeSettings({ notifyConnection })}
    />
    <Toggle
      title="Needs you"
      text="When someone else moves a task there."
      on={settings.notifyNeedsYou}
      onchange={(notifyNeedsYou) => changeSettings({ notifyNeedsYou })}
    />
  </Section>
  <TransferSettings />
  <EncryptionSettings />
  <BackupSettings />
</Page>
