<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Choice } from '../kit/overlays.svelte';
  import { figure } from '../tasks/words';

  interface Props {
    title: string;
    icon: Choice['icon'];
    isCurrent?: boolean;
    count?: number;
    isUrgent?: boolean;
    depth?: number;
    onclick: () => unknown;
    onmenu?: (anchor: Element) => void;
  }
  const { title, icon: Icon, isCurrent, count, isUrgent, depth = 0, onclick, onmenu }: Props = $props();

  function oncontextmenu(event: MouseEvent & { currentTarget: Element }) {
    event.preventDefault();
    onmenu?.(event.currentTarget);
  }
</script>

<li class={{ 'has-menu': onmenu }}>
  <button
    class="entry"
    aria-current={isCurrent ? 'page' : undefined}
    style:padding-left="{9 + Math.min(depth, 5) * 14}px"
    onclick={() => onclick()}
    {oncontextmenu}
  >
    <span class="glyph"><Icon size={15} /></span>
    <span class="clip grow"><bdi>{title}</bdi></span>
    {#if count}<span class={['count', { urgent: isUrgent }]}>{figure(count)}</span>{/if}
  </button>
  {#if onmenu}
    <button class="icon" aria-label="Actions for {title}" onclick={(event) => onmenu(event.currentTarget)}>
      <Ellipsis size={15} />
    </button>
  {/if}
</li>

<style>
  li {
    position: relative;
  }
  .entry {
    display: flex;
    align-items: center;
    gap: 9px;
    width: 100%;
    height: 30px;
    padding-right: 9px;
    border-radius: var(--radius);
    text-align: left;
  }
  li:hover .entry {
    background: var(--hover);
  }
  li .entry[aria-current] {
    background: var(--active);
    font-weight: 500;
  }
  .glyph,
  .count {
    color: var(--muted);
  }
  [aria-current] .glyph {
    color: var(--accent-text);
  }
  .count {
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  .urgent {
    min-width: 19px;
    margin-right: -5px;
    padding: 1px 6px;
    border-radius: 10px;
    background: var(--accent);
    color: #fff;
    font-weight: 600;
    text-align: center;
  }
  .icon {
    position: absolute;
    top: 1px;
    right: 0;
    opacity: 0;
  }
  li:hover .icon,
  .icon:focus-visible {
    opacity: 1;
  }
  .has-menu:is(:hover, :has(.icon:focus-visible)) .count {
    visibility: hidden;
  }
</style>
