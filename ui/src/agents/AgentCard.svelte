<script lang="ts">
  import type { Agent } from '../bindings/Agent';
  import Ago from '../kit/Ago.svelte';
  import { live } from '../offline/live.svelte';
  import { follow } from '../offline/query.svelte';
  import { findTasks } from '../tasks/query';
  import { figure, sentence } from '../tasks/words';

  const { agent, isChosen, onclick }: { agent: Agent; isChosen: boolean; onclick: () => void } = $props();

  const id = $derived(agent.id);
  const working = follow(() => findTasks({ owner: id, status: 'in_progress' }, 5));
  const task = $derived(working.value?.find(({ activity }) => activity) ?? working.value?.[0]);
  const isPresent = $derived(
    live.online && ['online', 'active', 'working', 'busy'].includes(agent.presence ?? ''),
  );
</script>

<button
  aria-pressed={isChosen}
  data-agent={id}
  {onclick}
  {@attach (card) => void (isChosen && card.scrollIntoView({ inline: 'nearest', block: 'nearest' }))}
>
  <span class="actions">
    <span class={['dot', { present: isPresent }]}></span>
    <strong class="clip grow"><bdi>{agent.name}</bdi></strong>
    <span class="muted">{figure(live.overview.counts.owners[id] ?? 0)} open</span>
  </span>
  <span class="muted clip">
    {agent.presence ? sentence(agent.presence) : 'Presence unknown'}{#if agent.lastSeen}, seen <Ago
        at={agent.lastSeen}
      />{/if}
  </span>
  <span class={['clip doing', { muted: !task }]} title={task?.activity ?? task?.title}>
    {task?.activity ?? task?.title ?? 'Nothing in progress'}
  </span>
</button>

<style>
  button {
    display: grid;
    flex: 1 0 200px;
    grid-template-columns: minmax(0, 1fr);
    gap: 1px;
    max-width: 300px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--raised);
    font-size: 12px;
    text-align: left;
  }
  button:hover {
    border-color: var(--line-strong);
  }
  button[aria-pressed='true'] {
    border-color: var(--accent-line);
    background: var(--accent-wash);
  }
  strong {
    font-size: 13px;
  }
  .dot {
    width: 8px;
    height: 8px;
    border: 1.5px solid var(--faint);
    border-radius: 50%;
  }
  .present {
    border-color: var(--success);
    background: var(--success);
  }
  .doing {
    margin-top: 6px;
  }
</style>
