<script lang="ts">
  import type { Grouping } from '../bindings/Grouping';
  import type { PageLine } from '../bindings/PageLine';
  import { live } from '../offline/live.svelte';
  import { longDay } from '../tasks/days';
  import { chevron } from '../tasks/row-icons';
  import StatusIcon from '../tasks/StatusIcon.svelte';
  import { figure, sentence } from '../tasks/words';

  const {
    line,
    grouping,
    onfold,
  }: { line: Extract<PageLine, { kind: 'group' }>; grouping?: Grouping; onfold: () => void } = $props();

  const name = $derived.by(() => {
    if (grouping === 'project') return live.projectNames[line.key] ?? 'Unknown project';
    if (grouping === 'owner') return line.key || 'Nobody';
    if (grouping === 'category') return line.key;
    if (grouping === 'due' && /^\d/.test(line.key)) return longDay(line.key);
    return grouping === 'due' && line.key === 'none' ? 'No due date' : sentence(line.key);
  });
</script>

<div role="gridcell">
  <button tabindex="-1" onclick={onfold}>
    <span class={['glyph muted', { folded: line.collapsed }]} {@attach chevron}></span>
    {#if grouping === 'status'}<StatusIcon status={line.key} />{/if}
    <strong class="clip"><bdi>{name}</bdi></strong>
    <span class="muted">{figure(line.tasks)}</span>
  </button>
</div>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 9px;
    width: 100%;
    height: 32px;
    margin-top: 4px;
    padding: 0 9px;
    background: linear-gradient(var(--row), var(--row)), var(--hover);
    box-shadow: inset 2px 0 var(--row-ring);
    font-size: 12px;
  }
  .folded {
    rotate: -90deg;
  }
</style>
