<!-- @component A description as Markdown, or as its source while it is being edited. -->
<script lang="ts">
  import { tick } from 'svelte';
  import { draftOf, openDraft } from '../editing/drafts';
  import { follow } from '../offline/query.svelte';
  import { openClickedLink, renderMarkdown } from '../offline/security';
  import TextEditor from './TextEditor.svelte';

  const { id, value, caughtUp }: { id: string; value: string; caughtUp: () => Promise<void> } = $props();

  const source = $derived(value);
  const html = follow(() => renderMarkdown(source));

  async function edit() {
    openDraft(id, 'description', value);
    await tick();
    document.querySelector<HTMLElement>('#edit-description')?.focus();
  }

  function onclick(event: MouseEvent) {
    if (!openClickedLink(event) && getSelection()?.isCollapsed !== false) void edit();
  }
</script>

{#if !value || draftOf(id, 'description')}
  <TextEditor
    {id}
    field="description"
    {value}
    label="Description"
    placeholder="Add a description, in Markdown"
    {caughtUp}
  />
{:else}
  <div class="rendered">
    <div
      class="markdown prose"
      role="presentation"
      {onclick}
      onauxclick={(event) => event.button === 1 && openClickedLink(event)}
    >
      <!-- eslint-disable-next-line svelte/no-at-html-tags -- Rust has sanitised it. -->
      {@html html.value ?? ''}
    </div>
    <button class="button" aria-label="Edit description" onclick={edit}>Edit</button>
  </div>
{/if}

<style>
  .rendered {
    position: relative;
  }
  button {
    position: absolute;
    top: 2px;
    right: 2px;
    height: 24px;
    background: var(--raised);
    font-size: 12px;
    opacity: 0;
  }
  button:focus,
  .rendered:hover button {
    opacity: 1;
  }
  .markdown {
    min-height: 30px;
    padding: 5px 8px;
    line-height: 1.55;
    white-space: normal;
    cursor: text;
  }
  .markdown :global {
    > * + * {
      margin-top: 8px;
    }
    p,
    li,
    h1,
    h2,
    h3,
    h4 {
      unicode-bidi: plaintext;
    }
    h1,
    h2,
    h3,
    h4,
    h5,
    h6 {
      font-size: 14px;
    }
    ul,
    ol {
      padding-left: 20px;
      list-style: revert;
    }
    a[href] {
      color: var(--accent-text);
      cursor: pointer;
    }
    code {
      font:
        12px ui-monospace,
        monospace;
    }
    pre,
    :not(pre) > code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--active);
    }
    pre {
      padding: 8px 10px;
      white-space: pre-wrap;
    }
    blockquote {
      padding-left: 10px;
      border-left: 2px solid var(--line-strong);
      color: var(--muted);
    }
    table {
      border-collapse: collapse;
    }
    th,
    td {
      padding: 3px 8px;
      border: 1px solid var(--line-strong);
      text-align: start;
    }
  }
</style>
