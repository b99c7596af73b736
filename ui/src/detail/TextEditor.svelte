<!-- @component Edits one field of one task, saving as the user pauses. While it has the focus, it shows only what they typed. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { draftOf, dropDraft, openDraft, type TextField } from '../editing/drafts';
  import { reportRefused } from '../editing/refused';
  import { keyOf } from '../kit/keys';
  import { selection } from '../tasks/selection.svelte';

  interface Props {
    id: string;
    field: TextField;
    value: string;
    label: string;
    placeholder?: string;
    /** Settles once `value` shows what was saved. */
    caughtUp: () => Promise<void>;
  }
  const { value, label, placeholder, caughtUp, ...fixed }: Props = $props();
  const { id, field } = untrack(() => ({ ...fixed }));

  const PAUSE_MS = 1_000;
  const isOneLine = field !== 'description';
  const draft = $derived(draftOf(id, field));
  const text = $derived(draft?.text ?? value);
  let area: HTMLTextAreaElement | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isComposing = false;

  function type(typed: string) {
    const open = openDraft(id, field, value);
    open.text = typed;
    clearTimeout(timer);
    // An emptied field or a half-composed word is on its way to being something else.
    timer = setTimeout(() => isComposing || !typed.trim() || open.save(), PAUSE_MS);
  }

  async function finish() {
    clearTimeout(timer);
    const open = draftOf(id, field);
    await open?.save();
    await caughtUp();
    // The user may have come back to the field meanwhile, even in another editor.
    const isInUse = document.activeElement?.getAttribute('data-editing') === `${id} ${field}`;
    if (open?.isSaved && !isInUse && open === draftOf(id, field)) dropDraft(id, field);
    return open;
  }

  function onkeydown(event: KeyboardEvent) {
    const key = keyOf(event);
    if (!['Escape', 'mod+Enter', ...(isOneLine ? ['Enter', 'shift+Enter'] : [])].includes(key)) return;
    event.preventDefault();
    area?.blur();
    selection.rows?.screen?.focus();
  }

  onDestroy(async () => {
    const left = await finish();
    if (left?.error) reportRefused(id, left);
  });
</script>

<div class={['editor', field]} data-text={text}>
  <textarea
    id="edit-{field}"
    data-editing="{id} {field}"
    rows="1"
    dir="auto"
    aria-label={label}
    aria-invalid={Boolean(draft?.error)}
    {placeholder}
    bind:this={area}
    bind:value={() => text, type}
    onfocus={() => openDraft(id, field, value)}
    onblur={finish}
    oncompositionstart={() => (isComposing = true)}
    oncompositionend={() => (isComposing = false)}
    {onkeydown}></textarea>
</div>
{#if draft?.error}
  <div class="refused" role="alert">
    <span class="problem">Not saved. {draft.error}</span>
    <button onclick={finish}>Try again</button>
    <button onclick={() => dropDraft(id, field)}>Discard my text</button>
  </div>
{/if}

<style>
  /* The copy of the text in ::after gives the field its height. */
  .editor {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
  }
  .editor::after,
  textarea {
    grid-area: 1 / 1;
    padding: 5px 8px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .editor::after {
    visibility: hidden;
    content: attr(data-text) ' ';
  }
  textarea {
    overflow: hidden;
    border-radius: var(--radius);
    outline-width: 1px;
    resize: none;
  }
  textarea:hover:not(:focus) {
    background: var(--hover);
  }
  .title {
    font-size: 17px;
    font-weight: 600;
    line-height: 1.35;
  }
  .description {
    line-height: 1.55;
  }
  .description:focus-within {
    min-height: 96px;
  }
  .refused {
    padding: 4px 8px;
    font-size: 12px;
  }
  button {
    margin-left: 6px;
    color: var(--accent-text);
    font-weight: 500;
  }
</style>
