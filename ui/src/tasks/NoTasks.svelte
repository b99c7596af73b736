<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import ListTodo from '@lucide/svelte/icons/list-todo';
  import Loader from '@lucide/svelte/icons/loader';
  import SearchX from '@lucide/svelte/icons/search-x';
  import Sun from '@lucide/svelte/icons/sun';
  import Trash from '@lucide/svelte/icons/trash';
  import User from '@lucide/svelte/icons/user';
  import { place } from '../app/place.svelte';
  import Empty from '../kit/Empty.svelte';
  import { live } from '../offline/live.svelte';
  import { StateManager } from '../offline/state-manager';
  import { quoted } from './words';

  const { filter, search, category, project } = $derived(place.query);
  const isEverywhere = $derived(filter === 'all' && !category && !project && live.view.view !== 'agent');

  function searchEverywhere() {
    const text = search;
    place.showFilter('all');
    StateManager.updateState({ search: text });
  }
</script>

{#snippet add()}{#if !place.isAdding}<button class="button primary" onclick={() => place.startAdding()}>
      Add a task
    </button>{/if}{/snippet}

{#if search.trim()}
  <Empty
    icon={SearchX}
    title="Nothing matches {quoted(search.trim())}"
    text="Search looks in titles, descriptions, labels and owners."
  >
    {#if isEverywhere}
      <button class="button" onclick={() => StateManager.updateState({ search: '' })}>Clear search</button>
    {:else}
      <button class="button" onclick={searchEverywhere}>Search all tasks</button>
    {/if}
  </Empty>
{:else if live.online && !live.status.lastSyncTime}
  <Empty
    icon={Loader}
    title="Fetching your tasks"
    text="They appear here as they arrive. You can add your own meanwhile."
  />
{:else if filter === 'today'}
  <Empty
    icon={Sun}
    title="A clear day"
    text="Tasks that are due, or due to start, by today appear here."
    children={add}
  />
{:else if filter === 'needs_you'}
  <Empty
    icon={CheckCheck}
    title="Nothing needs you"
    text="Tasks come here when they are in review, blocked, failed, overdue or yours."
  />
{:else if filter === 'archived'}
  <Empty
    icon={Archive}
    title="Nothing is archived"
    text="Press E on a task to put it away without deleting it."
  />
{:else if filter === 'deleted'}
  <Empty icon={Trash} title="Nothing is deleted" text="Deleted tasks wait here, and can be restored." />
{:else if filter === 'my_tasks' && !live.settings.myName}
  <Empty
    icon={User}
    title="Which tasks are yours?"
    text="Give your name in Settings, and tasks with that owner appear here."
  >
    <button class="button" onclick={() => place.open('settings')}>Open Settings</button>
  </Empty>
{:else if filter !== 'all' || category}
  <Empty icon={ListTodo} title="No tasks pass this filter" text="Choose another, or clear it.">
    <button class="button" onclick={() => StateManager.updateState({ filter: 'all', categoryFilter: 'all' })}>
      Clear filters
    </button>
  </Empty>
{:else}
  <Empty
    icon={ListTodo}
    title="No tasks here yet"
    text="Press N and type one line, such as “Call the bank fri !high”."
    children={add}
  />
{/if}
