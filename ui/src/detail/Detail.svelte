<script lang="ts">
  import CornerLeftUp from '@lucide/svelte/icons/corner-left-up';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Lock from '@lucide/svelte/icons/lock';
  import X from '@lucide/svelte/icons/x';
  import AgentActions from '../agents/AgentActions.svelte';
  import { place } from '../app/place.svelte';
  import { showTaskMenu } from '../commands/menus';
  import Ago from '../kit/Ago.svelte';
  import { call } from '../offline/bridge';
  import { live } from '../offline/live.svelte';
  import { follow } from '../offline/query.svelte';
  import Change from '../sync/Change.svelte';
  import Conflict from '../sync/Conflict.svelte';
  import { closeTask, only, restore } from '../tasks/actions';
  import { selection } from '../tasks/selection.svelte';
  import Tick from '../tasks/Tick.svelte';
  import Description from './Description.svelte';
  import Fields from './Fields.svelte';
  import History from './History.svelte';
  import Related from './Related.svelte';
  import TextEditor from './TextEditor.svelte';

  const { id }: { id: string } = $props();

  const SYNC_STATES = {
    synced: 'Synced',
    waiting: 'Waiting to be sent',
    failed: 'A change failed',
    conflict: 'In conflict',
  };
  const read = follow(() => {
    void live.status;
    return call('detail', { id });
  });
  const { caughtUp } = read;
  const detail = $derived(read.value);

  $effect(() => {
    selection.openedRow = detail?.row;
  });

  $effect(() => {
    if (!selection.focusOnOpen || detail?.task.id !== id) return;
    selection.focusOnOpen = false;
    const title = document.querySelector<HTMLTextAreaElement>('#edit-title');
    title?.focus();
    title?.setSelectionRange(title.value.length, title.value.length);
  });
</script>

<aside id="detail" aria-label="Task">
  <div class="actions top">
    <span
      id="taskSync"
      class={[
        'grow clip',
        detail?.row.sync === 'failed' || detail?.row.sync === 'conflict' ? 'problem' : 'muted',
      ]}
    >
      {#if detail}{live.hasServer ? SYNC_STATES[detail.row.sync] : 'On this computer'}{/if}
    </span>
    {#if detail}
      <button
        class="icon"
        aria-label="Task actions"
        title="Task actions"
        onclick={(event) => {
          selection.uncheck();
          showTaskMenu(event.currentTarget);
        }}
      >
        <Ellipsis size={16} />
      </button>
    {/if}
    <button class="icon" aria-label="Close task" title="Close (Esc)" onclick={closeTask}>
      <X size={16} />
    </button>
  </div>
  <!-- Keyed, so that an editor is always that of one task. -->
  {#each detail ? [detail] : [] as shown (shown.task.id)}
    {const { task, row, parent } = $derived(shown)}
    <div class="body">
      {#if row.shelf !== 'active'}
        <p class="callout">
          <span class="grow">This task is {row.shelf}.</span><button
            class="button"
            onclick={() => restore(only(row))}
          >
            Restore
          </button>
        </p>
      {/if}
      <div>
        {#if parent}
          <button class="quiet parent" onclick={() => place.showTask(parent.id)}>
            <CornerLeftUp size={13} /><bdi class="clip">{parent.title}</bdi>
          </button>
        {/if}
        <div class="heading">
          <Tick task={row} tabindex={0} />
          <div class="grow">
            <TextEditor id={task.id} field="title" value={task.title} label="Title" {caughtUp} />
          </div>
        </div>
        <Description id={task.id} value={task.description} {caughtUp} />
      </div>
      {#if shown.conflicts.length > 0 || row.sync === 'failed'}
        <div class="card">
          {#each shown.conflicts as conflict (conflict.id)}<Conflict {conflict} isNamed={false} />{/each}
          {#each shown.changes.filter(({ status }) => status === 'error') as change (change.id)}<Change
              {change}
              canEdit={false}
            />{/each}
        </div>
      {/if}
      <Fields detail={shown} {caughtUp} />
      <Related detail={shown} />
      {#if shown.onServer}
        <section aria-label="Agent">
          <h2>Agent</h2>
          <div class="stack agent">
            {#if task.execution_locked_by}
              <p class="actions">
                <Lock size={13} /><span class="prose">
                  Claimed by <bdi>{task.execution_locked_by}</bdi>
                  {#if task.execution_lock}<Ago at={task.execution_lock} />{/if}
                </span>
              </p>
            {/if}
            {#if row.activity}<p class="muted prose" dir="auto">{row.activity}</p>{/if}
            {#if selection.checked.size === 0}<AgentActions />{/if}
          </div>
        </section>
        <History id={task.id} version="{task.updatedAt} {row.sync}" />
      {/if}
    </div>
  {:else}
    {#if detail === null}<p class="muted body">
        This task no longer exists. Pick another from the list.
      </p>{/if}
  {/each}
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(340px, 31vw, 520px);
    border-left: 1px solid var(--line);
    background: var(--canvas);
    animation: slide 140ms ease-out;
  }

  @keyframes slide {
    from {
      translate: 24px;
    }
  }
  .top {
    gap: 2px;
    padding: 15px 12px 4px 20px;
    font-size: 12px;
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 16px;
    padding: 2px 12px 28px;
    overflow-y: auto;
  }
  .body :global(section > h2) {
    margin: 0 8px 4px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  .heading {
    display: flex;
    align-items: start;
    margin: 0 0 2px 4px;
  }
  .heading :global(.tick) {
    margin-top: 5px;
  }
  .parent {
    max-width: 100%;
    font-size: 12px;
  }
  .agent {
    gap: 8px;
    padding: 4px 8px 0;
  }
</style>
