<!-- @component One row of Settings. Give its control the same name as `title`. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, text, children }: { title: string; text?: string; children: Snippet } = $props();
</script>

<div class="setting">
  <div class="grow">
    <div class="title">{title}</div>
    {#if text}<p class="muted">{text}</p>{/if}
  </div>
  <div class="actions">{@render children()}</div>
</div>

<style>
  .setting {
    display: flex;
    align-items: center;
    gap: 24px;
  }
  .title {
    font-weight: 500;
  }
  p {
    font-size: 12px;
  }
</style>
