<script lang="ts">
  import { transfer } from './transfer.svelte';
</script>

{#if transfer.progress}
  {const { done, total } = $derived(transfer.progress)}
  <div class="floating actions">
    {transfer.doing}…
    <progress aria-label={transfer.doing} value={done} max={total}></progress>
    <span class="muted">{Math.floor((100 * done) / Math.max(total, 1))}%</span>
  </div>
{/if}

<style>
  div {
    position: fixed;
    right: 16px;
    bottom: 46px;
    padding: 10px 14px;
  }
</style>
