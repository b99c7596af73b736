<!-- @component The part of the Sync centre where recovered changes wait. -->
<script lang="ts">
  import type { Origin } from '../bindings/Origin';
  import Ago from '../kit/Ago.svelte';
  import { ask } from '../kit/overlays.svelte';
  import Section from '../kit/Section.svelte';
  import { live } from '../offline/live.svelte';
  import { follow } from '../offline/query.svelte';
  import { safety } from '../offline/safety.svelte';
  import { inWords } from '../sync/values';

  const ORIGINS: Record<Origin, string> = {
    backup: 'From a backup',
    replaced: 'From the database that was replaced',
    window: 'From the window’s storage',
    cleared: 'Cleared from the queue',
    import: 'From the web dashboard’s queue',
  };
  const AT_A_TIME = 50;

  let limit = $state(AT_A_TIME);
  const count = $derived(live.status.recovered);
  const items = follow(() => safety.getRecovered(Math.min(limit, count)));

  function discard(id: string | null, what: string) {
    ask({
      title: 'Discard for good?',
      body: what,
      answers: [{ label: 'Discard', run: () => safety.discardRecovered(id) }],
    });
  }
</script>

{#if count > 0}
  <Section title="Recovered changes">
    {#snippet actions()}
      <button class="quiet" onclick={() => safety.applyRecovered()}>Apply all</button>
      <button class="quiet" onclick={() => discard(null, 'Every recovered change.')}>Discard all</button>
    {/snippet}
    <p class="muted">These may be out of date, so none is sent until you apply it.</p>
    {#each items.value ?? [] as { id, summary, timestamp, origin, effects, note } (id)}
      <div class="actions" data-recovered={id}>
        <div class="grow">
          <p class="prose">{summary}</p>
          {#each effects as { field, label, now, then } (field)}
            <p class="prose small">
              {label}: {inWords(field, now) || 'none'} → {inWords(field, then) || 'none'}
            </p>
          {/each}
          <p class="muted small">Made <Ago at={timestamp} /> · {ORIGINS[origin]}{note && ` · ${note}`}</p>
        </div>
        <button class="button" onclick={() => safety.applyRecovered(id)}>Apply</button>
        <button class="quiet" onclick={() => discard(id, summary)}>Discard</button>
      </div>
    {/each}
    {#if count > limit}
      <div><button class="button" onclick={() => (limit += AT_A_TIME)}>Show more</button></div>
    {/if}
  </Section>
{/if}

<style>
  .small {
    font-size: 12px;
  }
</style>
