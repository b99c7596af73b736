<!-- @component The small signs after a title: sync state, lock, repeat and description. -->
<script lang="ts">
  import CloudAlert from '@lucide/svelte/icons/cloud-alert';
  import CloudUpload from '@lucide/svelte/icons/cloud-upload';
  import Lock from '@lucide/svelte/icons/lock';
  import Repeat from '@lucide/svelte/icons/repeat';
  import TextAlignStart from '@lucide/svelte/icons/text-align-start';
  import type { TaskRow } from '../bindings/TaskRow';
  import { live } from '../offline/live.svelte';

  const { task }: { task: TaskRow } = $props();
</script>

{#snippet mark(Icon: typeof Lock, label: string, isProblem = false)}
  <span class={['mark', { problem: isProblem }]} role="img" aria-label={label} title={label}>
    <Icon size={13} />
  </span>
{/snippet}

{#if task.has_description}{@render mark(TextAlignStart, 'Has a description')}{/if}
{#if task.recurrence_rule}{@render mark(Repeat, `Repeats ${task.recurrence_rule}`)}{/if}
{#if task.locked_by}{@render mark(Lock, `Claimed by ${task.locked_by}`)}{/if}
{#if task.sync === 'waiting'}
  {#if live.hasServer}{@render mark(CloudUpload, 'Waiting to be sent')}{/if}
{:else if task.sync !== 'synced'}
  {@render mark(CloudAlert, task.sync === 'failed' ? 'A change failed' : 'In conflict', true)}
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
