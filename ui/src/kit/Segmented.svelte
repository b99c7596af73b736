<script lang="ts" generics="K extends string">
  import { choicesOf } from './overlays.svelte';

  const {
    label,
    names,
    value,
    onchange,
  }: { label: string; names: Record<K, string>; value: K; onchange: (value: K) => unknown } = $props();
</script>

<div class="segmented" role="group" aria-label={label}>
  {#each choicesOf(names, value, onchange) as choice (choice.key)}
    <button type="button" aria-pressed={choice.checked} onclick={choice.run}>{choice.label}</button>
  {/each}
</div>
