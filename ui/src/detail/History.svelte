<script lang="ts">
  import type { Aged } from '../bindings/Aged';
  import type { HistoryEntry } from '../bindings/HistoryEntry';
  import Ago from '../kit/Ago.svelte';
  import { call } from '../offline/bridge';
  import { live } from '../offline/live.svelte';
  import { inWords } from '../sync/values';
  import { quoted, sentence } from '../tasks/words';

  /** `version` differs whenever the server's copy may have. */
  const { id, version }: { id: string; version: string } = $props();

  /** Stepping through the list with the pane open should not ask the server about every task. */
  const SETTLE_MS = 300;
  const DID: Record<string, string> = {
    create: 'Created',
    update: 'Changed',
    move: 'Moved',
    claim: 'Claimed',
    release: 'Released',
    retry: 'Retried',
    archive: 'Archived',
    restore: 'Restored',
    delete: 'Deleted',
  };

  let history = $state.raw<Aged<HistoryEntry[]>>();
  let limit = $state(5);
  const key = $derived(`${id} ${version} ${live.online}`);

  $effect(() => {
    void key;
    const timer = setTimeout(async () => (history = await call('history', { id })), SETTLE_MS);
    return () => clearTimeout(timer);
  });

  function describe({ action, actor, after }: HistoryEntry) {
    const fields = Object.entries(action === 'create' ? {} : after).map(([field, value]) => {
      const [name, text] = [field.replace(/_ids?$/, '').replaceAll('_', ' '), inWords(field, value)];
      return /description|metadata|_ids?$/.test(field) ? name : `${name} to ${text ? quoted(text) : 'none'}`;
    });
    return [DID[action] ?? sentence(action), fields.join(', '), actor && `by ${actor}`]
      .filter(Boolean)
      .join(' ');
  }
</script>

<section aria-label="History">
  <h2>History</h2>
  <div class="entries">
    {#each history?.value.slice(0, limit) ?? [] as entry, n (n)}
      <p class="prose">{describe(entry)} <span class="muted">· <Ago at={entry.at} /></span></p>
    {/each}
    {#if !history}
      <p class="muted">Loading…</p>
    {:else if !history.fetchedAt}
      <p class="muted">
        {live.online ? 'The server gave no history.' : 'The history appears when the server is back.'}
      </p>
    {:else if !live.online}
      <p class="muted">As fetched <Ago at={history.fetchedAt} />.</p>
    {:else if history.value.length === 0}
      <p class="muted">Nothing has been recorded yet.</p>
    {/if}
  </div>
  {#if history && history.value.length > limit}<button class="quiet" onclick={() => (limit += 50)}>
      Show earlier
    </button>{/if}
</section>

<style>
  .entries {
    display: grid;
    gap: 5px;
    padding: 2px 8px;
    font-size: 12px;
  }
</style>
