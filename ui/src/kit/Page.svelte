<!-- @component A page of prose width, in place of the tasks. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<div class="page">
  <div class="column">
    <h1 tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h1>
    {@render children()}
  </div>
</div>

<style>
  .page {
    flex: 1;
    overflow-y: auto;
  }
  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 26px;
    max-width: 780px;
    margin: 0 auto;
    padding: 26px 28px 56px;
  }
  h1 {
    margin-bottom: -6px;
    outline: none;
  }
</style>
