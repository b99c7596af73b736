<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import { place } from '../app/place.svelte';
  import Ago from '../kit/Ago.svelte';
  import Empty from '../kit/Empty.svelte';
  import List from '../list/List.svelte';
  import { live } from '../offline/live.svelte';
  import { StateManager } from '../offline/state-manager';
  import { selection } from '../tasks/selection.svelte';
  import AgentActions from './AgentActions.svelte';
  import AgentCard from './AgentCard.svelte';

  /** Owners whom the server does not list get a card too, up to this many. */
  const MOST_UNLISTED = 20;

  const agents = $derived.by(() => {
    const listed = live.roster.value.agents;
    const unlisted = Object.entries(live.overview.counts.owners)
      .filter(([owner]) => owner !== live.settings.myName && !listed.some(({ id }) => id === owner))
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_UNLISTED)
      .map(([id]) => ({ id, name: id, presence: null, defaultModel: null, lastSeen: null }));
    return [...listed, ...unlisted];
  });
  const chosen = $derived(live.view.agentViewAgent);
  const choose = (agentViewAgent: string) => StateManager.updateState({ agentViewAgent });

  function turn(by: number) {
    const next = agents[agents.findIndex(({ id }) => id === chosen) + by];
    if (next) choose(next.id);
  }

  $effect.pre(() => {
    if (chosen === null) turn(1);
  });

  const keys = [
    { title: 'Previous agent', keys: ['shift+ArrowLeft'], run: () => turn(-1) },
    { title: 'Next agent', keys: ['shift+ArrowRight'], run: () => turn(1) },
  ];
</script>

{#if agents.length === 0}
  <Empty
    icon={Bot}
    title="No agents yet"
    text="Agents appear here when the server lists them, or when you assign one a task with A or @name."
  />
{:else}
  <div class="cards" role="group" aria-label="Agents">
    {#each agents as agent (agent.id)}<AgentCard
        {agent}
        isChosen={agent.id === chosen}
        onclick={() => choose(agent.id)}
      />{/each}
  </div>
  <div class="actions bar">
    <p class="muted grow clip">
      {#if !live.online && live.roster.fetchedAt}Presence as of <Ago at={live.roster.fetchedAt} />{:else}Queue
        of <bdi>{chosen}</bdi>{/if}
    </p>
    {#if !selection.opened}<AgentActions />{/if}
  </div>
  <List query={{ ...place.query, owner: chosen, grouping: 'status' }} {keys} />
{/if}

<style>
  .cards {
    display: flex;
    flex: none;
    gap: 8px;
    padding: 12px 16px 2px 20px;
    overflow-x: auto;
    scroll-padding: 20px;
  }
  .bar {
    min-height: 40px;
    padding: 4px 16px 0 22px;
    font-size: 12px;
  }
</style>
