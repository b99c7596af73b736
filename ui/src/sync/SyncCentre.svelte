<script lang="ts">
  import CloudAlert from '@lucide/svelte/icons/cloud-alert';
  import CloudCheck from '@lucide/svelte/icons/cloud-check';
  import CloudOff from '@lucide/svelte/icons/cloud-off';
  import CloudUpload from '@lucide/svelte/icons/cloud-upload';
  import HardDrive from '@lucide/svelte/icons/hard-drive';
  import { place } from '../app/place.svelte';
  import type { ConflictItem } from '../bindings/ConflictItem';
  import Ago from '../kit/Ago.svelte';
  import Page from '../kit/Page.svelte';
  import Section from '../kit/Section.svelte';
  import { live } from '../offline/live.svelte';
  import { OfflineUIManager as ui } from '../offline/offline-ui.svelte';
  import { follow } from '../offline/query.svelte';
  import { syncManager } from '../offline/sync-manager';
  import Recovered from '../safety/Recovered.svelte';
  import TokenWarning from '../settings/TokenWarning.svelte';
  import { figure } from '../tasks/words';
  import Change from './Change.svelte';
  import Conflict from './Conflict.svelte';

  const ICONS = {
    local: HardDrive,
    synced: CloudCheck,
    waiting: CloudUpload,
    offline: CloudOff,
    attention: CloudAlert,
  };
  const AT_A_TIME = 50;

  let limit = $state(AT_A_TIME);
  const status = $derived(live.status);
  const Icon = $derived(ICONS[status.health]);
  const lists = follow(() => {
    void status;
    return Promise.all([
      syncManager.getConflicts(limit),
      syncManager.getFailedOperations(limit),
      syncManager.getPendingOperations(limit),
    ]);
  });
  const [conflicts, failed, queue] = $derived(lists.value ?? [[], [], []]);
  const waiting = $derived(queue.filter(({ status }) => status === 'pending' || status === 'syncing'));
  const open = $derived(conflicts.filter(({ open }) => open));
  const unreviewed = $derived(conflicts.filter(({ open, reviewed }) => !open && !reviewed));
  const earlier = $derived(conflicts.filter(({ open, reviewed }) => !open && reviewed));
</script>

{#snippet each(items: ConflictItem[])}
  {#each items as conflict (conflict.id)}<Conflict {conflict} />{/each}
{/snippet}

<Page title="Sync centre">
  <div class="card">
    <div class="actions summary">
      <span class="glyph" data-health={status.health}><Icon size={24} strokeWidth={1.6} /></span>
      <div class="grow">
        <strong id="syncSummary">{status.summary}</strong>
        <p class="muted prose">
          {#if !live.hasServer}
            Your tasks are stored on this computer. Connect a server, and they are uploaded.
          {:else}
            {status.outage?.message ?? status.server}
            {#if status.lastSyncTime}<br />Last synced <Ago at={status.lastSyncTime} />{/if}
          {/if}
        </p>
      </div>
      {#if live.hasServer}
        <button class="button" disabled={ui.isSyncing} onclick={ui.syncNow}>
          {status.online ? 'Sync now' : 'Try now'}
        </button>
      {:else}
        <button class="button" onclick={() => place.open('settings')}>Connect</button>
      {/if}
    </div>
  </div>
  <TokenWarning />
  <Recovered />

  {#if open.length > 0}
    <Section title="Conflicts to decide">
      {#snippet actions()}
        <button class="quiet" onclick={() => syncManager.resolveAll('yours')}>Keep all yours</button>
        <button class="quiet" onclick={() => syncManager.resolveAll('theirs')}>Keep all theirs</button>
      {/snippet}
      {@render each(open)}
    </Section>
  {/if}
  {#if failed.length > 0}
    <Section title="Failed changes">
      {#snippet actions()}<button class="quiet" onclick={() => syncManager.retry()}>
          Retry all
        </button>{/snippet}
      {#each failed as change (change.id)}<Change {change} />{/each}
    </Section>
  {/if}
  {#if unreviewed.length > 0}
    <Section title="Conflicts settled for you">
      {#snippet actions()}<button class="quiet" onclick={() => syncManager.resolveAll(null)}>
          Mark all as reviewed
        </button>{/snippet}
      {@render each(unreviewed)}
    </Section>
  {/if}
  {#if live.hasServer}
    <Section title="Waiting to be sent">
      {#each waiting as change (change.id)}
        <Change {change} />
      {:else}
        {#if status.pending === 0}<p class="muted">
            Nothing is waiting. Changes that you make while offline are listed here until they are sent.
          </p>{/if}
      {/each}
      {#if status.pending > waiting.length}<p class="muted">
          And {figure(status.pending - waiting.length)} more.
        </p>{/if}
    </Section>
  {/if}
  {#if earlier.length > 0}<Section title="Earlier conflicts">{@render each(earlier)}</Section>{/if}
  {#if live.hasServer && [conflicts, failed, queue].some(({ length }) => length >= limit)}
    <button class="button" onclick={() => (limit += AT_A_TIME)}>Show more</button>
  {/if}
</Page>

<style>
  .summary {
    gap: 16px;
  }
  [data-health] {
    color: var(--muted);
  }
  [data-health='synced'] {
    color: var(--success);
  }
  [data-health='attention'] {
    color: var(--danger);
  }
</style>
