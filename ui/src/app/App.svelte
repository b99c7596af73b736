<script lang="ts">
  import { runShortcut } from '../commands/shortcuts.svelte';
  import { keyOf } from '../kit/keys';
  import { overlays } from '../kit/overlays.svelte';
  import List from '../list/List.svelte';
  import { live } from '../offline/live.svelte';
  import { OfflineUIManager } from '../offline/offline-ui.svelte';
  import { syncManager } from '../offline/sync-manager';
  import Sidebar from '../sidebar/Sidebar.svelte';
  import Banners from '../sync/Banners.svelte';
  import StatusBar from '../sync/StatusBar.svelte';
  import { selection } from '../tasks/selection.svelte';
  import BulkBar from './BulkBar.svelte';
  import Header from './Header.svelte';
  import Notices from './Notices.svelte';
  import { place } from './place.svelte';
  import { followTheme } from './theme.svelte';

  const ROSTER_EVERY_MS = 20_000;
  const REST_WITHIN_MS = 300;

  let later = $state.raw<typeof import('./secondary')>();
  let hasBegun = $state(live.hasTasks);
  const isFirstRun = $derived(!hasBegun && !live.hasServer && !live.overview.counts.filters.all);

  // Deleting the last task does not bring the welcome back.
  $effect(() => {
    if (!isFirstRun) hasBegun = true;
  });

  followTheme(() => live.view.theme);

  // The list comes first. A hidden window gets no frames, so there is also a timer.
  const loadRest = async () => (later ??= await import('./secondary'));
  setTimeout(loadRest, live.hasTasks && live.view.view === 'list' ? REST_WITHIN_MS : 0);
  $effect(() => {
    if (!later && selection.rows?.page) requestAnimationFrame(() => setTimeout(loadRest));
  });

  $effect(() => {
    const refresh = () => void syncManager.refreshRoster(live.online && !document.hidden);
    refresh();
    const timer = setInterval(refresh, ROSTER_EVERY_MS);
    return () => clearInterval(timer);
  });

  /** The webview's own menu offers Back and Reload, which make no sense here. */
  function oncontextmenu(event: MouseEvent) {
    if (!(event.target as Element).closest('input, textarea, .prose')) event.preventDefault();
  }
</script>

<svelte:window
  onkeydown={(event) => (!isFirstRun || keyOf(event) === 'mod+q') && runShortcut(event)}
  {oncontextmenu}
/>

{#if isFirstRun}
  {#if later}<later.FirstRun
      onlocal={() => {
        hasBegun = true;
        place.startAdding();
      }}
    />{/if}
{:else}
  <div class={['app', { reading: selection.opened }]}>
    <Sidebar />
    <main>
      <Banners />
      <div class="panes">
        <div class="view">
          {#if place.page === 'tasks'}
            <Header />
            {#if later && place.isAdding}<later.Composer />{/if}
            {#if live.view.view === 'list'}
              <List query={{ ...place.query, grouping: live.view.grouping }} />
            {:else if later && live.view.view === 'board'}<later.Board />
            {:else if later && live.view.view === 'timeline'}<later.Timeline />
            {:else if later}<later.Agents />
            {/if}
            <BulkBar />
          {:else if later && place.page === 'settings'}
            <later.Settings />
          {:else if later}<later.SyncCentre />
          {/if}
        </div>
        {#if later && selection.opened}<later.Detail id={selection.opened} />{/if}
      </div>
      <StatusBar />
    </main>
  </div>
{/if}

<Notices />
{#if later}
  <later.TransferProgress />{#if place.isHelpOpen}<later.Help />{/if}
  {#if OfflineUIManager.isStatusOpen}<later.StatusDialog />{/if}
  {#key overlays.question}{#if overlays.question}<later.Question question={overlays.question} />{/if}{/key}
  {#key overlays.picker}{#if overlays.picker}<later.Picker picker={overlays.picker} />{/if}{/key}
{/if}

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(188px, 19vw, 240px) minmax(0, 1fr);
    height: 100%;
  }
  /* A small window has room for two panes. */
  @media (width < 1000px) {
    .reading {
      grid-template-columns: minmax(0, 1fr);
    }
    .reading > :global(nav) {
      display: none;
    }
  }
  main,
  .view {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .panes {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
    overflow: hidden;
  }
  .view {
    position: relative;
    flex: 1;
    container: view / inline-size;
  }
</style>
