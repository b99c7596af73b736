<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { modal } from './modal';

  const {
    title,
    wide = false,
    onclose,
    children,
  }: { title: string; wide?: boolean; onclose: () => void; children: Snippet } = $props();
</script>

<dialog class={['floating', { wide }]} aria-label={title} {onclose} {@attach modal}>
  <div>
    <h2>{title}</h2>
    {@render children()}
    <button class="icon" aria-label="Close" onclick={onclose}><X size={16} /></button>
  </div>
</dialog>

<style>
  dialog {
    width: 440px;
    max-height: 84vh;
    margin: 10vh auto auto;
  }
  .wide {
    width: 860px;
    max-height: 94vh;
    margin: auto;
  }
  dialog::backdrop {
    background: #0007;
  }
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    padding: 20px;
  }
  h2 {
    padding-right: 28px;
    font-size: 15px;
    overflow-wrap: anywhere;
  }
  button {
    position: absolute;
    top: 16px;
    right: 14px;
  }
</style>
