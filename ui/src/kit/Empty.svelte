<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  const {
    icon: Icon,
    title,
    text,
    children,
  }: {
    icon: Component<{ size?: number; strokeWidth?: number }>;
    title: string;
    text: string;
    children?: Snippet;
  } = $props();
</script>

<div class="empty">
  <span class="mark"><Icon size={24} strokeWidth={1.6} /></span>
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {@render children?.()}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 6px;
    max-width: 400px;
    margin: 0 auto;
    padding: 16vh 24px 24px;
    text-align: center;
    overflow-wrap: anywhere;
  }
  .mark {
    display: grid;
    place-items: center;
    width: 52px;
    height: 52px;
    margin-bottom: 10px;
    border-radius: 14px;
    background: var(--accent-wash);
    color: var(--accent-text);
  }
  h2 {
    font-size: 15px;
  }
  p {
    margin-bottom: 12px;
  }
</style>
