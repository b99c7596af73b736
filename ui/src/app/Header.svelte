<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import ShieldQuestionMark from '@lucide/svelte/icons/shield-question-mark';
  import X from '@lucide/svelte/icons/x';
  import { isAvailable, type Command } from '../commands/command';
  import { LAYOUTS } from '../commands/destinations';
  import { DISPLAY } from '../commands/display-commands';
  import { keyOf } from '../kit/keys';
  import Keys from '../kit/Keys.svelte';
  import { live } from '../offline/live.svelte';
  import { StateManager } from '../offline/state-manager';
  import { fullDay } from '../tasks/days';
  import { selection } from '../tasks/selection.svelte';
  import { counted, FILTERS, GROUPINGS, SORTS } from '../tasks/words';
  import { place } from './place.svelte';

  const view = $derived(live.view);
  const approvals = $derived(view.filter === 'needs_you' ? live.roster.value.approvals : 0);
  const tasks = $derived(
    view.view === 'board' || view.view === 'agent' ? undefined : selection.rows?.page?.tasks,
  );
  const search = (text: string) => StateManager.updateState({ search: text });

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const key = keyOf(event);
    if (key !== 'Escape' && key !== 'Enter' && key !== 'ArrowDown') return;
    event.preventDefault();
    event.currentTarget.blur();
    if (key === 'Escape') search('');
    else if (selection.rows) selection.point(selection.rows, 0);
  }
</script>

{#snippet control(command: Command, value: string, isSet = false)}
  {#if isAvailable(command)}
    <button
      class={['quiet', { set: isSet }]}
      title={command.title}
      aria-label={value === command.title ? value : `${command.title}: ${value}`}
      onclick={(event) => command.run(event.currentTarget)}
    >
      <command.icon size={14} /><span class="clip value">{value}</span>
    </button>
  {/if}
{/snippet}

<header>
  <div class="actions">
    <h1 class="clip"><bdi>{place.title}</bdi></h1>
    <span class="muted grow clip subtitle">
      {[view.filter === 'today' && fullDay(live.today), tasks && counted(tasks, 'task')]
        .filter(Boolean)
        .join(' · ')}
    </span>
    <div class="search" role="search">
      <Search size={14} />
      <input
        id="search"
        dir="auto"
        aria-label="Search tasks"
        placeholder="Search"
        spellcheck="false"
        bind:value={() => view.search, search}
        {onkeydown}
      />
      {#if view.search}
        <button class="glyph" aria-label="Clear search" onclick={() => search('')}><X size={14} /></button>
      {:else}
        <Keys keys="/" />
      {/if}
    </div>
  </div>
  <div class="actions controls">
    {#if view.view !== 'agent'}
      <div class="segmented" role="group" aria-label="Layout">
        {#each LAYOUTS as layout (layout.title)}
          <button aria-pressed={layout.isCurrent?.()} aria-label={layout.title} onclick={() => layout.run()}>
            <layout.icon size={14} /><span class="name">{layout.title}</span>
          </button>
        {/each}
      </div>
    {/if}
    <span class="grow"></span>
    {@render control(
      DISPLAY.filter,
      FILTERS[view.filter],
      view.filter !== 'all' && place.title !== FILTERS[view.filter],
    )}
    {@render control(DISPLAY.category, place.query.category ?? 'Any label', place.query.category !== null)}
    {@render control(DISPLAY.sort, SORTS[view.sort])}
    {@render control(DISPLAY.grouping, GROUPINGS[view.grouping])}
    <button class="icon" title="Save view" aria-label="Save view" onclick={DISPLAY.save.run}>
      <DISPLAY.save.icon size={15} />
    </button>
  </div>
  {#if approvals > 0}
    <p class="callout">
      <ShieldQuestionMark size={16} />{counted(approvals, 'approval')} waiting. Answer in the web dashboard.
    </p>
  {/if}
</header>

<style>
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 14px 16px 10px 22px;
    border-bottom: 1px solid var(--line);
  }
  .subtitle {
    padding: 4px 0 0 2px;
  }
  .search {
    display: flex;
    flex: none;
    align-items: center;
    gap: 7px;
    width: clamp(140px, 30cqw, 240px);
    height: 30px;
    padding: 0 6px 0 9px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--muted);
  }
  .search:focus-within {
    border-color: var(--accent-line);
  }
  input {
    flex: 1;
    color: var(--text);
    outline: none;
  }
  .controls {
    gap: 2px;
    font-size: 12px;
  }
  .segmented {
    margin-left: -2px;
  }
  .value {
    max-width: 120px;
  }
  .set {
    background: var(--accent-wash);
    color: var(--accent-text);
  }
  @container view (width < 720px) {
    .name {
      display: none;
    }
  }
  @container view (width < 580px) {
    .quiet:not(.set) .value {
      display: none;
    }
  }
</style>
