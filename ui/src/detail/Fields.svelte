<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Detail } from '../bindings/Detail';
  import { live } from '../offline/live.svelte';
  import { only } from '../tasks/actions';
  import { shortDay } from '../tasks/days';
  import Due from '../tasks/Due.svelte';
  import * as pickers from '../tasks/pickers';
  import PriorityIcon from '../tasks/PriorityIcon.svelte';
  import StatusIcon from '../tasks/StatusIcon.svelte';
  import { PRIORITIES, sentence } from '../tasks/words';
  import TextEditor from './TextEditor.svelte';

  const { detail, caughtUp }: { detail: Detail; caughtUp: () => Promise<void> } = $props();
  const { task, row } = $derived(detail);

  const model = $derived.by(() => {
    const preferred = (task.metadata.openclaw as { preferred_model?: unknown } | null | undefined)
      ?.preferred_model;
    return typeof preferred === 'string' ? preferred : null;
  });
  const EFFORTS = [
    ['estimated_effort', 'Estimate'],
    ['actual_effort', 'Time spent'],
  ] as const;
</script>

{#snippet field(name: string, pick: pickers.FieldPicker, value: Snippet | string | null, none = 'None')}
  <button
    class="row"
    data-field={name}
    onclick={(event) => pick(only(row), event.currentTarget.lastElementChild)}
  >
    <span class="muted">{name}</span>
    <span class={['value', { muted: !value }]}>
      {#if typeof value === 'function'}{@render value()}{:else}<bdi class="clip">{value || none}</bdi>{/if}
    </span>
  </button>
{/snippet}
{#snippet status()}<StatusIcon status={task.status} />{sentence(task.status)}{/snippet}
{#snippet priority()}<span class="glyph" aria-hidden="true">
    <PriorityIcon priority={task.priority} />
  </span>{PRIORITIES[task.priority]}{/snippet}
{#snippet due()}<Due task={row} />{/snippet}
{#snippet labels()}{#each task.labels as label, n (n)}<span class="chip">
      <span class="clip">{label}</span>
    </span>{/each}{/snippet}

<div class="fields">
  {@render field('Status', pickers.pickStatus, status)}
  {@render field('Priority', pickers.pickPriority, priority)}
  {@render field('Owner', pickers.pickOwner, task.owner, 'Nobody')}
  {@render field(
    'Model',
    (target, anchor) => pickers.pickModel(target, model, anchor),
    model,
    'The agent’s own',
  )}
  {@render field('Project', pickers.pickProject, live.projectNames[task.project_id] ?? null)}
  {@render field('Labels', pickers.pickLabel, task.labels.length > 0 ? labels : null)}
  {@render field('Start', pickers.pickStart, task.start_date && shortDay(task.start_date, live.today))}
  {@render field('Due', pickers.pickDue, task.due_date && due)}
  {@render field(
    'Repeat',
    pickers.pickRepeat,
    task.recurrence_rule && sentence(task.recurrence_rule),
    'Never',
  )}
  {#each EFFORTS as [name, label] (name)}
    <div class="row">
      <span class="muted">{label} (h)</span>
      <div>
        <TextEditor
          id={task.id}
          field={name}
          value={String(task[name] ?? '')}
          label="{label} in hours"
          placeholder="None"
          {caughtUp}
        />
      </div>
    </div>
  {/each}
</div>

<style>
  .row {
    display: grid;
    grid-template-columns: 108px minmax(0, 1fr);
    align-items: center;
    width: 100%;
    padding-left: 8px;
    outline: none;
    text-align: left;
  }
  .value {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    min-height: 29px;
    padding: 4px 8px;
    border-radius: var(--radius);
    --due-size: 13px;
    --due-colour: var(--text);
  }
  button:hover .value {
    background: var(--hover);
  }
  button:focus-visible .value {
    box-shadow: inset 0 0 0 1px var(--accent-line);
  }
</style>
