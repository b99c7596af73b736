<script lang="ts">
  import { place, type Page } from '../app/place.svelte';
  import Ago from '../kit/Ago.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { live } from '../offline/live.svelte';
  import { OfflineUIManager as ui } from '../offline/offline-ui.svelte';
  import TokenWarning from '../settings/TokenWarning.svelte';
  import { figure } from '../tasks/words';

  const status = $derived(live.status);
  const close = () => (ui.isStatusOpen = false);

  function open(page: Page) {
    close();
    place.open(page);
  }
</script>

<Dialog title="Connection" onclose={close}>
  <dl>
    <dt>Network</dt>
    <dd>{!live.hasServer ? 'Local only' : status.online ? 'Online' : 'Offline'}</dd>
    <dt>Syncing</dt>
    <dd>{ui.isSyncing ? 'Yes' : 'No'}</dd>
    <dt>Pending operations</dt>
    <dd>{figure(status.pending)}</dd>
    <dt>Last sync</dt>
    <dd>
      {#if status.lastSyncTime}<Ago at={status.lastSyncTime} />{:else}Never{/if}
    </dd>
    <dt>Server</dt>
    <dd class="prose">{status.server ?? 'None'}</dd>
  </dl>
  {#if status.outage}<p class="muted prose">{status.outage.message}</p>{/if}
  <TokenWarning />
  <div class="actions end">
    {#if live.hasServer}
      <button class="button" onclick={() => open('sync')}>Open the Sync centre</button>
      <button class="button primary" disabled={ui.isSyncing} onclick={ui.syncNow}>
        {status.online ? 'Sync now' : 'Try now'}
      </button>
    {:else}
      <button class="button primary" onclick={() => open('settings')}>Connect to a server</button>
    {/if}
  </div>
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 6px 24px;
  }
  dt {
    color: var(--muted);
  }
</style>
