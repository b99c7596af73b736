<!-- @component A change that is waiting or has failed, and what can be done about it. -->
<script lang="ts">
  import { place } from '../app/place.svelte';
  import type { QueueItem } from '../bindings/QueueItem';
  import Ago from '../kit/Ago.svelte';
  import { ask } from '../kit/overlays.svelte';
  import { live } from '../offline/live.svelte';
  import { syncManager } from '../offline/sync-manager';

  const { change, canEdit = true }: { change: QueueItem; canEdit?: boolean } = $props();

  const hasFailed = $derived(change.status === 'error');

  function edit() {
    if (change.kind === 'task') place.showTask(change.subject);
    else if (change.kind === 'project') place.showProject(change.subject);
    else void place.showSavedView(change.subject);
  }

  /** The one thing that Undo cannot take back, so it asks. */
  function discard() {
    const { id, summary, operation } = change;
    const effect =
      operation === 'create'
        ? 'The server does not have it, so it will be gone, with its later edits.'
        : 'It will not be sent, and the server’s value comes back.';
    ask({
      title: 'Discard this change?',
      body: `${summary}\n\n${effect}`,
      answers: [{ label: 'Discard', run: () => syncManager.discard(id) }],
    });
  }
</script>

<div class="change actions" data-change={change.status}>
  <div class="grow">
    <p class="prose">{change.summary}</p>
    {#if change.error}<p class="problem small">{change.error}</p>{/if}
    <p class="muted small">
      Made <Ago at={change.timestamp} /> ·
      {#if hasFailed}Not sent
      {:else if change.status === 'syncing'}Sending now
      {:else if !live.hasServer}Will be sent once you connect a server
      {:else if !live.online}Next try when the server is back
      {:else if change.retryAt}Next try <Ago at={change.retryAt} />
      {:else}Next try as soon as the changes it needs are sent{/if}
    </p>
  </div>
  <div class="actions">
    {#if change.error}<button class="button" onclick={() => syncManager.retry(change.id)}>Retry</button>{/if}
    {#if hasFailed && canEdit}<button class="button" onclick={edit}>Edit</button>{/if}
    {#if change.status !== 'syncing'}<button class="quiet" onclick={discard}>Discard</button>{/if}
  </div>
</div>

<style>
  .change {
    flex-wrap: wrap;
  }
  .grow {
    flex-basis: 220px;
  }
  .small {
    font-size: 12px;
  }
</style>
