<script lang="ts">
  import { untrack } from 'svelte';
  import type { Query } from '../bindings/Query';
  import type { TaskRow } from '../bindings/TaskRow';
  import type { Command } from '../commands/command';
  import { useKeys } from '../commands/shortcuts.svelte';
  import NoTasks from '../tasks/NoTasks.svelte';
  import { Rows } from '../tasks/rows.svelte';
  import { selection } from '../tasks/selection.svelte';
  import VirtualRows from '../tasks/VirtualRows.svelte';
  import GroupLine from './GroupLine.svelte';
  import Rename from './Rename.svelte';
  import TaskLine from './TaskLine.svelte';

  const { query, keys = [] }: { query: Query; keys?: Command[] } = $props();

  const HEIGHT = 36;
  const rows = new Rows();
  let collapsed = $state.raw<string[]>([]);
  let renaming = $state.raw<{ task: TaskRow; index: number }>();

  rows.rename = () => {
    rows.screen?.scrollTo(rows.cursor);
    renaming = selection.cursorTask && { task: selection.cursorTask, index: rows.cursor };
  };

  function fold(key: string, hide: boolean) {
    collapsed = [...collapsed.filter((other) => other !== key), ...(hide ? [key] : [])];
  }

  function foldCurrent(hide: boolean) {
    const line = rows.current;
    if (line) fold(line.kind === 'group' ? line.key : line.task.id, hide);
  }

  useKeys([
    { title: 'Fold a group or subtasks', keys: ['ArrowLeft'], run: () => foldCurrent(true) },
    { title: 'Unfold', keys: ['ArrowRight'], run: () => foldCurrent(false) },
    ...untrack(() => keys),
  ]);
</script>

<VirtualRows {rows} query={{ ...query, nested: true, collapsed }} height={HEIGHT} label="Tasks">
  {#snippet line(line)}
    {#if line.kind === 'group'}
      <GroupLine {line} grouping={rows.page?.query.grouping} onfold={() => fold(line.key, !line.collapsed)} />
    {:else}
      <TaskLine
        {line}
        showsProject={!query.project && query.grouping !== 'project'}
        onfold={() => fold(line.task.id, !line.collapsed)}
      />
    {/if}
  {/snippet}
  {#snippet overlay()}
    {#if renaming}
      {const { task, index } = $derived(renaming)}
      {#key task.id}
        <Rename
          {task}
          top={(rows.indexOf(task.id) ?? index) * HEIGHT}
          ondone={(id) => id === renaming?.task.id && (renaming = undefined)}
        />
      {/key}
    {/if}
  {/snippet}
  {#snippet empty()}<NoTasks />{/snippet}
</VirtualRows>
