<script lang="ts">
  import Bookmark from '@lucide/svelte/icons/bookmark';
  import Folder from '@lucide/svelte/icons/folder';
  import FolderArchive from '@lucide/svelte/icons/folder-archive';
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';
  import SquarePen from '@lucide/svelte/icons/square-pen';
  import { place } from '../app/place.svelte';
  import type { ProjectNode } from '../bindings/ProjectNode';
  import { isAvailable } from '../commands/command';
  import { showPalette } from '../commands/commands';
  import { isShowing, MAIN_PLACES, OTHER_PLACES, SHELVES, type Destination } from '../commands/destinations';
  import Keys from '../kit/Keys.svelte';
  import { live } from '../offline/live.svelte';
  import Entry from './Entry.svelte';
  import { addProject, showProjectMenu } from './projects';
  import { showViewMenu } from './saved-views';

  const projects = $derived(live.overview.projects.filter(({ archived, inbox }) => !archived && !inbox));
  const archived = $derived(live.overview.projects.filter(({ archived }) => archived));
  const showsArchived = $derived(
    live.view.filter === 'archived' || archived.some(({ id }) => id === live.view.project_id),
  );
</script>

{#snippet places(destinations: Destination[])}
  <ul>
    {#each destinations.filter(isAvailable) as { title, icon, isCurrent, count, isUrgent, run } (title)}
      <Entry {title} {icon} isCurrent={isCurrent?.()} count={count?.()} {isUrgent} onclick={run} />
    {/each}
  </ul>
{/snippet}

{#snippet tree(nodes: ProjectNode[])}
  <ul>
    {#each nodes as project (project.id)}
      <Entry
        title={project.name}
        icon={project.archived ? FolderArchive : Folder}
        depth={project.archived ? 0 : project.depth}
        isCurrent={isShowing(project.id)}
        count={live.overview.counts.projects[project.id]}
        onclick={() => place.showProject(project.id)}
        onmenu={(anchor) => showProjectMenu(project, anchor)}
      />
    {/each}
  </ul>
{/snippet}

<nav aria-label="Sidebar">
  <div class="actions top">
    <button id="newTask" class="button" onclick={() => place.startAdding()}>
      <SquarePen size={14} /><span class="grow">New task</span><Keys keys="n" />
    </button>
    <button class="icon" aria-label="Command palette" title="Command palette" onclick={showPalette}>
      <Search size={15} />
    </button>
  </div>
  <div class="places">
    {@render places(MAIN_PLACES)}
    <div class="heading">
      <h2>Projects</h2>
      <button class="icon" aria-label="New project" title="New project" onclick={() => addProject(null)}>
        <Plus size={14} />
      </button>
    </div>
    {@render tree(projects)}
    {#if live.overview.views.length > 0}
      <div class="heading"><h2>Views</h2></div>
      <ul>
        {#each live.overview.views as view (view.id)}
          <Entry
            title={view.name}
            icon={Bookmark}
            isCurrent={place.page === 'tasks' && place.savedView?.id === view.id}
            onclick={() => place.showSavedView(view.id)}
            onmenu={(anchor) => showViewMenu(view, anchor)}
          />
        {/each}
      </ul>
    {/if}
    <div class="shelves">{@render places(SHELVES)}</div>
    {#if showsArchived && archived.length > 0}
      <div class="heading"><h2>Archived projects</h2></div>
      {@render tree(archived)}
    {/if}
  </div>
  <div class="foot">{@render places(OTHER_PLACES)}</div>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    min-height: 0;
    border-right: 1px solid var(--line);
    background: var(--sunken);
  }
  .top {
    gap: 4px;
    padding: 14px 10px 12px;
  }
  #newTask {
    flex: 1;
    gap: 9px;
    height: 30px;
    padding: 0 6px 0 9px;
    border-color: var(--line);
    background: var(--raised);
    text-align: left;
  }
  .places {
    flex: 1;
    padding: 0 10px 10px;
    overflow-y: auto;
  }
  .heading {
    display: flex;
    align-items: center;
    justify-content: space-between;
    height: 28px;
    margin-top: 14px;
    padding-left: 9px;
  }
  h2 {
    color: var(--muted);
    font-size: 12px;
    font-weight: 400;
  }
  .shelves {
    margin-top: 16px;
  }
  .foot {
    padding: 6px 10px 8px;
  }
</style>
