<!-- @component The small signs after a title: sync state, lock, repeat and description. -->
<script lang="ts">
  import type { TaskRow } from '../bindings/TaskRow';
  import { live } from '../offline/live.svelte';
  import { described, locked, repeating, stuck, waiting } from './row-icons';

  const { task }: { task: TaskRow } = $props();
</script>

{#snippet mark(icon: typeof locked, label: string, isProblem = false)}
  <span class={['mark', { problem: isProblem }]} role="img" aria-label={label} title={label} {@attach icon}
  ></span>
{/snippet}

{#if task.has_description}{@render mark(described, 'Has a description')}{/if}
{#if task.recurrence_rule}{@render mark(repeating, `Repeats ${task.recurrence_rule}`)}{/if}
{#if task.locked_by}{@render mark(locked, `Claimed by ${task.locked_by}`)}{/if}
{#if task.sync === 'waiting'}
  {#if live.hasServer}{@render mark(waiting, 'Waiting to be sent')}{/if}
{:else if task.sync !== 'synced'}
  {@render mark(stuck, task.sync === 'failed' ? 'A change failed' : 'In conflict', true)}
{/if}

<style>
  .mark {
    display: inline-flex;
    flex: none;
  }
  .mark:not(.problem) {
    color: var(--faint);
  }
</style>
