<script lang="ts">
  import type { OnOtherServer } from '../bindings/OnOtherServer';
  import { codeOf, messageOf } from '../offline/bridge';
  import { live } from '../offline/live.svelte';
  import { showNotice } from '../offline/offline-ui.svelte';
  import { syncManager } from '../offline/sync-manager';
  import { counted } from '../tasks/words';
  import { TOKEN_IN_MEMORY } from './token';

  const TOKEN_HINTS = {
    none: 'Only if your server asks for one',
    keyring: 'Stored in your keyring',
    memory: 'Held in memory',
    environment: 'Taken from CLAWTRAY_TOKEN',
  };

  let address = $state(live.status.server ?? '');
  let token = $state('');
  let isBusy = $state(false);
  let refusal = $state.raw<unknown>();
  let tokenField: HTMLElement;

  const outage = $derived(address === live.status.server ? live.status.outage : null);
  const problem = $derived(refusal ? messageOf(refusal) : outage?.message);
  const needsToken = $derived(refusal ? codeOf(refusal) === 'needs_token' : outage?.cause === 'token');
  const isOtherServer = $derived((refusal ? codeOf(refusal) : outage?.cause) === 'other_server');

  $effect(() => {
    if (needsToken) tokenField.focus();
  });

  async function connect(onOther: OnOtherServer) {
    if (isBusy) return;
    [isBusy, refusal] = [true, undefined];
    try {
      const connected = await syncManager.connect(address, token, onOther);
      [address, token] = [connected.server, ''];
      const news = [
        `Connected to ${connected.server}.`,
        connected.setAside > 0 && `${counted(connected.setAside, 'change')} for the other server set aside.`,
        connected.broughtBack > 0 && `${counted(connected.broughtBack, 'change')} back in the queue.`,
        connected.token === 'memory' && TOKEN_IN_MEMORY,
      ];
      showNotice(news.filter(Boolean).join(' '), 'success');
    } catch (error) {
      refusal = error;
    }
    isBusy = false;
  }
</script>

<form
  class="stack"
  aria-label="Connect"
  onsubmit={(event) => {
    event.preventDefault();
    void connect('ask');
  }}
>
  <label>
    Server address
    <input
      id="serverAddress"
      class="field"
      placeholder="localhost:3876"
      spellcheck="false"
      autocomplete="off"
      bind:value={address}
      oninput={() => (refusal = undefined)}
    />
  </label>
  <label>
    Token
    <input
      id="serverToken"
      class="field"
      type="password"
      placeholder={TOKEN_HINTS[live.status.token]}
      autocomplete="off"
      aria-invalid={needsToken}
      bind:value={token}
      bind:this={tokenField}
    />
  </label>
  {#if problem && !isBusy}<p class="problem" role="alert">{problem}</p>{/if}
  {#if isOtherServer}
    <p class="muted">
      If it is your server, emptied or rebuilt, keep everything and re-create what it lacks. If it is another,
      start afresh: unsent changes are set aside until you return to their own server.
    </p>
    <div class="actions">
      <button type="button" class="button" onclick={() => connect('keep')}>It is the same server</button>
      <button type="button" class="button" onclick={() => connect('switch')}>Switch to this server</button>
    </div>
  {:else}
    <button id="connect" class="button primary" aria-busy={isBusy}>
      {isBusy ? 'Connecting…' : 'Connect'}
    </button>
  {/if}
</form>

<style>
  label {
    display: grid;
    gap: 5px;
    font-weight: 500;
  }
  input {
    font-weight: 400;
  }
  #connect {
    justify-self: var(--connect-button, start);
    height: 32px;
    padding: 0 16px;
  }
</style>
