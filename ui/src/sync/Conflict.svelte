<!-- @component Yours, theirs and before, side by side. An open conflict is decided here; a settled one can be overturned. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { place } from '../app/place.svelte';
  import type { ClashItem } from '../bindings/ClashItem';
  import type { ConflictItem } from '../bindings/ConflictItem';
  import type { Reason } from '../bindings/Reason';
  import type { Resolution } from '../bindings/Resolution';
  import type { Side } from '../bindings/Side';
  import Ago from '../kit/Ago.svelte';
  import { syncManager } from '../offline/sync-manager';
  import { sentence } from '../tasks/words';
  import { inWords } from './values';

  const { conflict, isNamed = true }: { conflict: ConflictItem; isNamed?: boolean } = $props();

  const SIDES: Side[] = ['yours', 'theirs'];
  const OUTCOMES: Partial<Record<Reason, Record<Side, string>>> = {
    vanished: { yours: 'Re-create', theirs: 'Let it go' },
    deleted_there: { yours: 'Restore with my edit', theirs: 'Leave it deleted' },
    edited_there: { yours: 'Delete it anyway', theirs: 'Keep it' },
  };

  let picks = $state<Record<string, Side>>({});
  const whole = $derived(OUTCOMES[conflict.reason]);
  const keptOf = (clash: ClashItem) => clash.kept ?? picks[clash.field];
  const resolve = (resolution: Partial<Resolution>) => syncManager.resolveConflict(conflict.id, resolution);

  /** An open conflict is decided once each field has its pick. */
  async function keep({ field }: ClashItem, side: Side) {
    if (!conflict.open) return resolve({ fields: { [field]: side } });
    picks[field] = side;
    if (conflict.fields.every(keptOf)) await resolve({ fields: picks });
  }
</script>

{#snippet value(clash: ClashItem, side: Side | 'before')}
  {const text = $derived(inWords(clash.field, clash[side]))}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a long text scrolls) -->
  <p
    class={['prose value', { muted: !text || side === 'before' }]}
    dir="auto"
    tabindex={text.length > 100 || text.includes('\n') ? 0 : undefined}
  >
    {text || 'None'}
  </p>
{/snippet}

<div class="conflict stack" data-conflict={conflict.open ? 'open' : 'settled'}>
  <div>
    {#if isNamed}
      <button
        class="name clip"
        disabled={conflict.kind !== 'task'}
        onclick={() => place.showTask(conflict.subject)}
      >
        <bdi>{conflict.name}</bdi>
      </button>
    {/if}
    <p class="muted">{conflict.explanation} Found <Ago at={conflict.found} />.</p>
  </div>
  {#each conflict.fields as clash (clash.field)}
    <div role="group" aria-label={clash.label}>
      <p class="label">{sentence(clash.label)}</p>
      <div class="sides">
        {#each SIDES as side (side)}
          <div class={['side', { kept: keptOf(clash) === side }]} data-side={side}>
            <div class="actions">
              <span class="muted grow">{sentence(side)}</span>
              {#if keptOf(clash) === side}
                <span class="actions chosen"><Check size={13} />{conflict.open ? 'Picked' : 'Kept'}</span>
              {:else if !whole}
                <button class="button" onclick={() => keep(clash, side)}>
                  {conflict.open ? `Keep ${side}` : `Restore ${side}`}
                </button>
              {/if}
            </div>
            {@render value(clash, side)}
          </div>
        {/each}
        <div class="side" data-side="before">
          <div class="actions muted">Before</div>
          {@render value(clash, 'before')}
        </div>
      </div>
    </div>
  {/each}
  {#if whole || (!conflict.open && !conflict.reviewed)}
    <div class="actions end">
      {#if whole}
        {#each SIDES.filter((side) => side !== conflict.fields[0]?.kept) as side (side)}
          <button class="button" onclick={() => resolve({ all: side })}>{whole[side]}</button>
        {/each}
      {/if}
      {#if !conflict.open && !conflict.reviewed}<button class="button" onclick={() => resolve({})}>
          Mark as reviewed
        </button>{/if}
    </div>
  {/if}
</div>

<style>
  .name {
    display: block;
    max-width: 100%;
    font-weight: 600;
    opacity: 1;
  }
  .name:enabled:hover {
    text-decoration: underline;
  }
  .label {
    margin-bottom: 4px;
    font-size: 12px;
    font-weight: 500;
  }
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    gap: 6px;
  }
  .side {
    padding: 6px 6px 8px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .kept {
    border-color: var(--accent-line);
    background: var(--accent-wash);
  }
  .side .actions,
  .side .button {
    height: 24px;
    font-size: 12px;
  }
  .side .button {
    padding: 0 7px;
  }
  .chosen {
    gap: 4px;
    padding-right: 4px;
    color: var(--accent-text);
  }
  .value {
    max-height: 180px;
    margin-top: 4px;
    overflow-y: auto;
  }
</style>
