<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { place } from '../app/place.svelte';
  import { live } from '../offline/live.svelte';
  import { OfflineUIManager as ui } from '../offline/offline-ui.svelte';
  import { counted } from '../tasks/words';

  const status = $derived(live.status);
  const link = $derived(!live.hasServer ? 'local' : live.online ? 'online' : 'offline');
  const waiting = $derived(
    [
      status.pending > 0 && `${counted(status.pending, 'change')} waiting`,
      status.failed > 0 && `${status.failed} failed`,
      status.conflicts + status.unreviewed > 0 && counted(status.conflicts + status.unreviewed, 'conflict'),
      status.recovered > 0 && `${counted(status.recovered, 'change')} to review`,
    ].filter(Boolean),
  );
</script>

<footer>
  <button class="quiet" onclick={() => (place.isHelpOpen = true)}>Press ? for shortcuts</button>
  <span class="grow"></span>
  {#if status.progress}<progress
      aria-label="Fetching tasks"
      value={status.progress.done}
      max={status.progress.total}
    ></progress>{/if}
  {#if live.hasServer && waiting.length > 0 && !ui.isSyncing}
    <button id="waiting" class="quiet" onclick={() => place.open('sync')}>{waiting.join(' · ')}</button>
  {/if}
  <span role="status">
    {#if ui.syncBadge}<span id="syncBadge" class="pill" data-state={ui.syncBadge.state}>
        {ui.syncBadge.text}
      </span>{/if}
  </span>
  {#if live.online}
    <button id="syncNow" class="quiet" disabled={ui.isSyncing} onclick={ui.syncNow}>
      <RefreshCw size={12} />Sync now
    </button>
  {/if}
  <button
    id="statusBadge"
    class="pill"
    data-state={link}
    aria-haspopup="dialog"
    onclick={() => (ui.isStatusOpen = true)}
  >
    {{ local: 'Local only', online: 'Online', offline: 'Offline' }[link]}
  </button>
</footer>

<style>
  footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 34px;
    padding: 0 12px 0 14px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  .quiet {
    height: 24px;
  }
  .pill {
    display: block;
    padding: 0 9px;
    border-radius: 10px;
    color: var(--badge-text);
    font-weight: 600;
    line-height: 19px;
    white-space: nowrap;
    outline-offset: 2px;
  }
  [data-state='local'] {
    background: var(--active);
    color: var(--muted);
  }
  [data-state='online'],
  [data-state='synced'] {
    background: var(--badge-green);
  }
  [data-state='offline'],
  [data-state='error'] {
    background: var(--badge-red);
  }
  [data-state='syncing'] {
    background: var(--badge-amber);
  }
</style>
