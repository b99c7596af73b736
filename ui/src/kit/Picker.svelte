<!-- @component Every menu, and the command palette: type to narrow, arrows to move, Enter to choose. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { untrack } from 'svelte';
  import PriorityIcon from '../tasks/PriorityIcon.svelte';
  import StatusIcon from '../tasks/StatusIcon.svelte';
  import Calendar from './Calendar.svelte';
  import { keyOf } from './keys';
  import Keys from './Keys.svelte';
  import { modal } from './modal';
  import { narrow } from './narrow';
  import { overlays, type Choice, type Picker } from './overlays.svelte';

  const props: { picker: Picker } = $props();
  const picker = untrack(() => props.picker);
  const MARGIN = 8;

  let dialog: HTMLDialogElement;
  let text = $state('');
  let suggested = $state.raw<Choice[]>([]);
  let suggesting: Promise<unknown> | undefined;
  const choices = $derived([...narrow(picker.choices ?? [], text), ...suggested]);
  let active = $state(Math.max(0, picker.choices?.findIndex((choice) => choice.checked) ?? 0));

  $effect(() => {
    const typed = text;
    suggesting = Promise.resolve(picker.suggest?.(typed.trim()) ?? []).then((more) => {
      if (typed === text) suggested = more;
    });
  });

  $effect(() => dialog.querySelector(`#choice-${active}`)?.scrollIntoView({ block: 'nearest' }));

  function position() {
    if (!picker.anchor) return;
    const box = picker.anchor instanceof Element ? picker.anchor.getBoundingClientRect() : picker.anchor;
    const within = (wanted: number, room: number) => `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
    dialog.style.left = within(box.left, innerWidth - dialog.offsetWidth);
    dialog.style.top = within(box.bottom + 4, innerHeight - dialog.offsetHeight);
  }
  $effect(() => {
    void suggested;
    position();
  });

  function close() {
    if (overlays.picker === picker) overlays.picker = undefined;
  }

  function choose(run?: () => unknown) {
    if (!run) return;
    dialog.close();
    close();
    void run();
  }

  async function onkeydown(event: KeyboardEvent) {
    const key = keyOf(event);
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      event.preventDefault();
      active = (active + (key === 'ArrowUp' ? -1 : 1) + choices.length) % (choices.length || 1);
    } else if (key === 'Enter') {
      event.preventDefault();
      // A fast typist's Enter is for what they typed, not for the suggestions still on screen.
      await suggesting;
      if (dialog?.open) choose(choices[active]?.run);
    }
  }
</script>

<dialog
  bind:this={dialog}
  class={['floating', picker.anchor ? 'menu' : 'palette']}
  aria-label={picker.label}
  onclose={close}
  {@attach modal}
>
  <input
    role="combobox"
    dir="auto"
    aria-label={picker.label}
    aria-expanded="true"
    aria-controls="choices"
    aria-activedescendant={choices[active] && `choice-${active}`}
    placeholder="{picker.label}…"
    spellcheck="false"
    bind:value={text}
    oninput={() => (active = 0)}
    {onkeydown}
  />
  <div id="choices" role="listbox" aria-label={picker.label} tabindex="-1">
    {#each choices as choice, n (n)}
      {#if choice.section && choice.section !== choices[n - 1]?.section && !text}
        <div class="section" aria-hidden="true">{choice.section}</div>
      {/if}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the input has the focus and the keys) -->
      <div
        id="choice-{n}"
        role="option"
        aria-selected={n === active}
        aria-checked={choice.checked}
        onmousemove={() => (active = n)}
        onclick={() => choose(choice.run)}
      >
        {#if choice.icon}<span class="muted glyph"><choice.icon size={15} /></span>{/if}
        {#if choice.status}<StatusIcon status={choice.status} />{/if}
        {#if choice.priority}<PriorityIcon priority={choice.priority} />{/if}
        <span class="clip label"><bdi>{choice.label}</bdi></span>
        {#if choice.hint}<span class="muted clip hint">{choice.hint}</span>{/if}
        {#if choice.keys}<Keys keys={choice.keys} />{/if}
        {#if choice.checked}<Check size={14} />{/if}
      </div>
    {/each}
  </div>
  {#if choices.length === 0}<p class="muted">
      {text ? 'Nothing matches. Try other words.' : 'Start typing.'}
    </p>{/if}
  {#if picker.calendar}
    {const { day, pick } = $derived(picker.calendar)}
    <Calendar {day} onpick={(picked) => choose(() => pick(picked))} />
  {/if}
</dialog>

<style>
  .menu {
    width: 264px;
    margin: 0;
  }
  .palette {
    width: 580px;
    margin: 12vh auto auto;
  }
  .palette::backdrop {
    background: #0005;
  }
  input {
    width: 100%;
    height: 38px;
    padding: 0 14px;
    border-bottom: 1px solid var(--line);
    outline: none;
  }
  .palette input {
    height: 50px;
    font-size: 15px;
  }
  [role='listbox'] {
    max-height: min(396px, 62vh);
    padding: 5px;
    overflow-y: auto;
    scroll-padding: 30px 0 5px;
    outline: none;
  }
  [role='option'] {
    display: flex;
    align-items: center;
    gap: 9px;
    height: 32px;
    padding: 0 9px;
    border-radius: var(--radius);
  }
  [aria-selected='true'] {
    background: var(--active);
  }
  .label {
    flex: 1;
  }
  .hint {
    max-width: 45%;
    font-size: 12px;
  }
  .section {
    padding: 8px 9px 4px;
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
  }
  p {
    padding: 2px 14px 14px;
  }
</style>
