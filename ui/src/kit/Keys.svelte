<script lang="ts">
  import { keycaps } from './keys';

  const { keys }: { keys: string } = $props();
</script>

<span class="keys">
  {#each keycaps(keys) as cap, n (n)}<kbd>{cap}</kbd>{/each}
</span>

<style>
  .keys {
    display: inline-flex;
    flex: none;
    gap: 3px;
  }
  kbd {
    min-width: 18px;
    padding: 0 4px;
    border: 1px solid var(--line-strong);
    border-radius: 4px;
    color: var(--muted);
    font: 12px/16px var(--font);
    text-align: center;
  }
</style>
