<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import { place } from '../app/place.svelte';
  import { live } from '../offline/live.svelte';
  import { OfflineUIManager as ui } from '../offline/offline-ui.svelte';
  import { safety } from '../offline/safety.svelte';

  /** The outages that last until the user does something, and what that is. */
  const REMEDIES: Record<string, string> = {
    token: 'Enter token',
    other_server: 'Decide',
    insecure: 'Change address',
  };
  const outage = $derived(live.status.outage);
  const remedy = $derived(outage && REMEDIES[outage.cause]);
</script>

{#if remedy && place.page !== 'settings'}
  <div id="pausedBanner" class="banner" role="alert">
    <CircleAlert size={16} />
    <p class="grow prose">Sync is paused, and your changes are kept. {outage?.message}</p>
    <button class="button" onclick={() => place.open('settings')}>{remedy}</button>
  </div>
{/if}
{#if safety.recovery}
  <div id="recoveryBanner" class="banner" role="alert">
    <CircleAlert size={16} />
    <p class="grow prose">{safety.recovery}</p>
    {#if live.status.recovered > 0}<button class="button" onclick={() => place.open('sync')}>
        Review
      </button>{/if}
    <button class="quiet" onclick={() => safety.dismissRecovery()}>Dismiss</button>
  </div>
{/if}
<div id="errorBanner" class="banner error" role="alert" hidden={!ui.error || Boolean(remedy)}>
  <CircleAlert size={16} />
  <p id="errorBannerMessage" class="grow prose">{ui.error}</p>
  <button class="button" onclick={() => ui.retry()}>Retry</button>
  <button class="quiet" onclick={() => ui.hideError()}>Dismiss</button>
</div>

<style>
  .banner:not([hidden]) {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 16px 8px 22px;
    border-bottom: 1px solid var(--line);
  }
  .banner {
    background: var(--warning-wash);
  }
  .error {
    background: var(--danger-wash);
  }
  p {
    max-height: 4.4em;
    overflow: hidden;
  }
</style>
