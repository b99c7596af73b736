<script lang="ts">
  import type { Priority } from '../bindings/Priority';

  const { priority }: { priority: Priority } = $props();
  const BARS = { low: 'M4 12v-2', medium: 'M4 12v-2M8 12V7', high: 'M4 12v-2M8 12V7m4 5V4' };
</script>

<svg
  width="16"
  height="16"
  viewBox="0 0 16 16"
  data-priority={priority}
  role="img"
  aria-label="{priority} priority"
>
  {#if priority === 'critical'}
    <rect x="1.5" y="1.5" width="13" height="13" rx="3.5" />
    <path d="M8 4.8v3.4m0 3v.01" />
  {:else}
    <path d={BARS.high} opacity="0.3" />
    <path d={BARS[priority]} />
  {/if}
</svg>

<style>
  svg {
    stroke: var(--faint);
    stroke-width: 2.4;
    stroke-linecap: round;
  }
  [data-priority='high'] {
    stroke: var(--warning);
  }
  [data-priority='critical'] {
    stroke: var(--canvas);
    stroke-width: 1.8;
  }
  rect {
    fill: var(--danger);
    stroke: none;
  }
</style>
