<!-- @component The unlock screen and the recovery key. Neither closes by a stray key or click. -->
<script lang="ts">
  import { messageOf } from '../offline/bridge';
  import { safety } from '../offline/safety.svelte';

  let secret = $state('');
  let problem = $state('');
  let isBusy = $state(false);
  const usesKeyring = $derived(safety.encryption.keyHome === 'keyring');

  async function unlock(typed: string | null) {
    // The keyring's dialog may never be answered, so only typing makes the form wait.
    [problem, isBusy] = ['', typed !== null];
    await safety.unlock(typed).catch((error) => (problem = messageOf(error)));
    [secret, isBusy] = ['', false];
  }

  function insist(dialog: HTMLDialogElement) {
    dialog.showModal();
    dialog.addEventListener('close', () => dialog.isConnected && dialog.showModal());
  }
</script>

{#if safety.encryption.locked}
  <dialog id="unlock" class="floating" aria-label="Clawtray is locked" {@attach insist}>
    <form
      class="stack"
      onsubmit={(event) => {
        event.preventDefault();
        void unlock(secret);
      }}
    >
      <h2>Clawtray is locked</h2>
      <p class="muted prose">{safety.encryption.locked}</p>
      <label class="stack">
        {usesKeyring ? 'Recovery key' : 'Passphrase or recovery key'}
        <input class="field" type="password" autocomplete="off" required bind:value={secret} />
      </label>
      {#if problem}<p class="problem prose" role="alert">{problem}</p>{/if}
      <div class="actions">
        <button class="button primary" disabled={isBusy}>{isBusy ? 'Unlocking…' : 'Unlock'}</button>
        {#if usesKeyring}
          <button class="button" type="button" onclick={() => unlock(null)}>Open the keyring</button>
        {/if}
      </div>
    </form>
  </dialog>
{:else if safety.recoveryKey}
  <dialog id="recoveryKey" class="floating" aria-label="Your recovery key" {@attach insist}>
    <div class="stack">
      <h2>Your recovery key</h2>
      <p class="muted">
        It opens your tasks if the keyring or the passphrase is lost. It is shown only now: keep it away from
        this computer.
      </p>
      <code class="prose">{safety.recoveryKey}</code>
      <div class="actions">
        <button class="button" onclick={() => navigator.clipboard.writeText(safety.recoveryKey ?? '')}>
          Copy
        </button>
        <button class="button primary" onclick={() => (safety.recoveryKey = null)}>I have kept it</button>
      </div>
    </div>
  </dialog>
{/if}

<style>
  dialog {
    width: 420px;
    margin: auto;
    padding: 24px;
  }
  #unlock::backdrop {
    background: var(--canvas);
  }
  code {
    padding: 12px;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: 15px;
  }
</style>
