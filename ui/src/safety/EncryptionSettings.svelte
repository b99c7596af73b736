<script lang="ts">
  import Dialog from '../kit/Dialog.svelte';
  import { ask } from '../kit/overlays.svelte';
  import Section from '../kit/Section.svelte';
  import Segmented from '../kit/Segmented.svelte';
  import { messageOf } from '../offline/bridge';
  import { safety } from '../offline/safety.svelte';
  import Setting from '../settings/Setting.svelte';
  import Toggle from '../settings/Toggle.svelte';

  const HOMES = { keyring: 'Keyring', passphrase: 'Passphrase' };

  const { enabled, keyHome, hasRecoveryKey, unfinished } = $derived(safety.encryption);
  let isChoosing = $state(false);
  let home = $state<keyof typeof HOMES>('keyring');
  let [passphrase, again, problem] = $state(['', '', '']);
  let isBusy = $state(false);

  function close() {
    [isChoosing, passphrase, again, problem] = [false, '', '', ''];
  }

  async function protect(event: SubmitEvent) {
    event.preventDefault();
    problem = home === 'passphrase' && passphrase !== again ? 'The two passphrases differ.' : '';
    if (problem) return;
    isBusy = true;
    await safety
      .encrypt(home === 'passphrase' ? passphrase : null, enabled)
      .then(close, (error) => (problem = messageOf(error)));
    isBusy = false;
  }

  function turnOff() {
    ask({
      title: 'Turn encryption off?',
      body: 'Your tasks and their backups can then be read by anyone who has this disk.',
      answers: [{ label: 'Turn off', run: safety.decrypt }],
    });
  }
</script>

<Section title="Encryption">
  <Toggle
    title="Encrypt this computer’s copy"
    text={unfinished
      ? 'Some files are still to be converted.'
      : 'Tasks, backups and caches can’t be read without your key. The server is not affected.'}
    on={enabled}
    onchange={(on) => (on ? (isChoosing = true) : turnOff())}
  />
  {#if enabled}
    <Setting
      title={keyHome === 'keyring' ? 'The key is in the keyring' : 'The key is under a passphrase'}
      text={hasRecoveryKey
        ? 'Changing this gives a new recovery key.'
        : 'There is no recovery key yet. Change this to get one.'}
    >
      <button class="button" onclick={() => (isChoosing = true)}>Change</button>
    </Setting>
  {/if}
</Section>

{#if isChoosing}
  <Dialog title="Where to keep the key" onclose={close}>
    <div class="actions choice">
      <Segmented
        label="Where to keep the key"
        names={HOMES}
        value={home}
        onchange={(chosen) => (home = chosen)}
      />
    </div>
    <form id="protection" class="stack" onsubmit={protect}>
      {#if home === 'keyring'}
        <p class="muted">Clawtray opens by itself whenever your system’s keyring is unlocked.</p>
      {:else}
        <p class="muted">Clawtray asks for it at every start, and syncs only after that.</p>
        <input
          class="field"
          type="password"
          aria-label="Passphrase"
          placeholder="Passphrase"
          bind:value={passphrase}
        />
        <input
          class="field"
          type="password"
          aria-label="Once more"
          placeholder="Once more"
          bind:value={again}
        />
      {/if}
      {#if problem}<p class="problem prose" role="alert">{problem}</p>{/if}
      <div class="actions">
        <button class="button primary" type="submit" disabled={isBusy}>
          {isBusy ? 'Encrypting…' : 'Encrypt'}
        </button>
      </div>
    </form>
  </Dialog>
{/if}

<style>
  .choice {
    margin-bottom: 12px;
  }
</style>
