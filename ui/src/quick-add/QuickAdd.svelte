<!-- @component One line that becomes a task, with what was understood of it shown beneath. -->
<script lang="ts">
  import AtSign from '@lucide/svelte/icons/at-sign';
  import Calendar from '@lucide/svelte/icons/calendar';
  import Flag from '@lucide/svelte/icons/flag';
  import Folder from '@lucide/svelte/icons/folder';
  import Plus from '@lucide/svelte/icons/plus';
  import Quote from '@lucide/svelte/icons/quote';
  import Repeat from '@lucide/svelte/icons/repeat';
  import Tag from '@lucide/svelte/icons/tag';
  import type { QuickToken } from '../bindings/QuickToken';
  import type { TaskObject } from '../bindings/TaskObject';
  import { autofocus, keyOf } from '../kit/keys';
  import { call, type Fields } from '../offline/bridge';
  import { follow } from '../offline/query.svelte';
  import { StateManager } from '../offline/state-manager';
  import { fullDay } from '../tasks/days';
  import { sentence } from '../tasks/words';
  import { line } from './line.svelte';

  const {
    defaults = {},
    onadded,
    onclose,
  }: { defaults?: Fields; onadded: (task: TaskObject) => void; onclose: () => void } = $props();

  const ICONS = { due: Calendar, priority: Flag, owner: AtSign, label: Tag, repeat: Repeat, project: Folder };
  let literal = $state(false);
  const preview = follow(() => call('previewQuickAdd', { text: line.text, literal }));
  const tokens = $derived(preview.value?.tokens ?? []);

  const shown = ({ kind, value }: QuickToken) =>
    kind === 'due' ? fullDay(value) : kind === 'priority' || kind === 'repeat' ? sentence(value) : value;

  async function add() {
    const task = await line.submit((text) => StateManager.quickAdd(text, literal, defaults));
    if (task) onadded(task);
  }

  function onkeydown(event: KeyboardEvent) {
    const key = keyOf(event);
    if (key === 'Enter') void add();
    else if (key === 'Escape') onclose();
    else if (key === 'alt+l') literal = !literal;
    else return;
    event.preventDefault();
  }
</script>

<div class="quick-add">
  <div class="actions">
    <span class="glyph plus"><Plus size={16} /></span>
    <input
      id="quickAdd"
      class="grow"
      dir="auto"
      aria-label="New task"
      aria-describedby="understood"
      placeholder="What needs doing?"
      autocomplete="off"
      bind:value={line.text}
      oninput={() => (line.error = '')}
      {onkeydown}
      {@attach autofocus}
    />
  </div>
  <div class="actions">
    <div id="understood" class="grow" aria-live="polite">
      {#if line.error}
        <span class="problem" role="alert">{line.error}</span>
      {:else if tokens.length > 0}
        <span class="clip title" dir="auto">{preview.value?.title}</span>
        {#each tokens as token, n (n)}
          {const Icon = $derived(ICONS[token.kind])}
          <span class="chip" title={sentence(token.kind)}><Icon size={12} />{shown(token)}</span>
        {/each}
      {:else}
        <span class="muted clip">
          {literal
            ? 'Every word stays in the title.'
            : 'Try: fri  !high  @owner  #label  +project  every week'}
        </span>
      {/if}
    </div>
    <button
      class="quiet"
      aria-pressed={literal}
      title="Keep every word in the title (Alt+L)"
      onclick={() => (literal = !literal)}
    >
      <Quote size={12} />Literal
    </button>
    <button class="button primary" disabled={!line.text.trim()} onclick={add}>Add</button>
  </div>
</div>

<style>
  .quick-add {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  .plus {
    color: var(--accent-text);
  }
  input {
    height: 30px;
    margin-left: 3px;
    font-size: 15px;
    outline: none;
  }
  #understood {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 5px;
    padding-left: 27px;
    font-size: 12px;
  }
  .muted {
    white-space: pre;
  }
  .title {
    max-width: 180px;
    margin-right: 3px;
  }
  .chip,
  [aria-pressed='true'] {
    border-color: transparent;
    background: var(--accent-wash);
    color: var(--accent-text);
  }
</style>
