<!-- @component Edits a title over its row. It is no part of the row, which may move or go while it is open. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { TaskRow } from '../bindings/TaskRow';
  import { dropDraft, openDraft } from '../editing/drafts';
  import { reportRefused } from '../editing/refused';
  import { keyOf } from '../kit/keys';
  import { selection } from '../tasks/selection.svelte';

  const { task, top, ondone }: { task: TaskRow; top: number; ondone: (id: string) => void } = $props();

  const { id, title } = untrack(() => task);
  const draft = openDraft(id, 'title', title);
  let isDone = false;

  function end() {
    isDone = true;
    dropDraft(id, 'title');
    if (document.activeElement?.id === 'rename') selection.rows?.screen?.focus();
    ondone(id);
  }

  async function save() {
    if (!isDone) await draft.save();
    if (!isDone && draft.isSaved) end();
  }

  function onkeydown(event: KeyboardEvent) {
    const key = keyOf(event);
    if (key === 'Enter') void save();
    else if (key === 'Escape') end();
    else return;
    event.preventDefault();
  }

  onDestroy(async () => {
    await save();
    if (!isDone) reportRefused(id, draft);
  });
</script>

<div class="rename" style:top="{top}px">
  <input
    id="rename"
    class="field"
    dir="auto"
    aria-label="Title"
    aria-invalid={Boolean(draft.error)}
    bind:value={draft.text}
    {onkeydown}
    onblur={() => document.hasFocus() && save()}
    {@attach (input) => {
      input.focus();
      input.select();
    }}
  />
  {#if draft.error}<p class="floating problem" role="alert">Not saved. {draft.error}</p>{/if}
</div>

<style>
  .rename {
    position: absolute;
    inset-inline: 50px 6px;
    padding-top: 2px;
  }
  p {
    margin-top: 4px;
    padding: 6px 10px;
    color: var(--danger);
  }
</style>
