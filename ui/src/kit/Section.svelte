<!-- @component A heading over a card. Each child of the card is one row of it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, actions, children }: { title: string; actions?: Snippet; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <div class="actions">
    <h2>{title}</h2>
    {@render actions?.()}
  </div>
  <div class="card">{@render children()}</div>
</section>

<style>
  .actions {
    margin-bottom: 8px;
  }
  h2 {
    flex: 1;
    font-size: 13px;
  }
</style>
