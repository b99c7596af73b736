<script lang="ts">
  import type { PageLine } from '../bindings/PageLine';
  import { live } from '../offline/live.svelte';
  import Due from '../tasks/Due.svelte';
  import Marks from '../tasks/Marks.svelte';
  import PriorityIcon from '../tasks/PriorityIcon.svelte';
  import { chevron } from '../tasks/row-icons';
  import Tick from '../tasks/Tick.svelte';

  const {
    line,
    showsProject,
    onfold,
  }: { line: Extract<PageLine, { kind: 'task' }>; showsProject: boolean; onfold: () => void } = $props();

  const task = $derived(line.task);
  const LABELS_SHOWN = 2;
  const DEEPEST = 8;

  function fold(event: MouseEvent) {
    event.preventDefault();
    onfold();
  }
</script>

<div role="gridcell" style:padding-left="{21 + Math.min(line.depth, DEEPEST) * 22}px">
  {#if line.subtasks > 0}
    <button
      class={['fold', { folded: line.collapsed }]}
      tabindex="-1"
      aria-label={line.collapsed ? 'Show subtasks' : 'Hide subtasks'}
      onclick={fold}
      {@attach chevron}
    ></button>
  {/if}
  <Tick {task} />
  <span class={['title clip', { muted: task.status === 'completed' }]} dir="auto">{task.title}</span>
  <Marks {task} />
  <span class="aside muted clip">{task.status === 'in_progress' ? task.activity : ''}</span>
  <span class="labels">
    {#each task.labels.slice(0, LABELS_SHOWN) as label, n (n)}<span class="chip">
        <span class="clip">{label}</span>
      </span>{/each}
    {#if task.labels.length > LABELS_SHOWN}<span class="chip">+{task.labels.length - LABELS_SHOWN}</span>{/if}
  </span>
  {#if showsProject}<span class="project muted clip">{live.projectNames[task.project_id]}</span>{/if}
  <span class="owner muted clip">{task.owner}</span>
  <span class="priority">
    {#if task.priority !== 'medium'}<PriorityIcon priority={task.priority} />{/if}
  </span>
  <span class="when"><Due {task} /></span>
</div>

<style>
  [role='gridcell'] {
    display: flex;
    align-items: center;
    gap: 7px;
    height: 100%;
    margin: 0 6px;
    padding-right: 14px;
    border-radius: var(--radius);
    background: var(--row);
    box-shadow: inset 0 0 0 1px var(--row-ring);
  }
  .fold {
    display: grid;
    flex: none;
    place-items: center;
    width: 20px;
    height: 24px;
    margin: 0 -7px 0 -20px;
    color: var(--muted);
  }
  .folded {
    rotate: -90deg;
  }
  .aside {
    flex: 1 1 0;
    padding-left: 4px;
    font-size: 12px;
  }
  .labels {
    display: flex;
    flex: none;
    gap: 4px;
  }
  .chip {
    max-width: 110px;
  }
  .project,
  .owner {
    flex: none;
    width: 92px;
    margin-left: 8px;
    font-size: 12px;
  }
  .priority {
    display: flex;
    flex: none;
    width: 16px;
  }
  .when {
    flex: none;
    min-width: 74px;
    text-align: right;
  }
  @container view (width < 860px) {
    .project {
      display: none;
    }
  }
  @container view (width < 680px) {
    .labels {
      display: none;
    }
    .aside {
      visibility: hidden;
    }
    .owner {
      width: auto;
      max-width: 92px;
    }
  }
  @container view (width < 500px) {
    .owner {
      display: none;
    }
  }
</style>
