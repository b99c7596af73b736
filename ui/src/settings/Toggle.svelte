<!-- @component A row of Settings with a switch. It shows `on`, so a change that is refused does not flip it. -->
<script lang="ts">
  import Setting from './Setting.svelte';

  const {
    title,
    text,
    on,
    onchange,
  }: { title: string; text?: string; on: boolean; onchange: (on: boolean) => unknown } = $props();
</script>

<Setting {title} {text}>
  <button role="switch" aria-label={title} aria-checked={on} onclick={() => onchange(!on)}></button>
</Setting>

<style>
  button {
    width: 34px;
    height: 20px;
    padding: 3px;
    border-radius: 10px;
    background: var(--faint);
    outline-offset: 2px;
  }
  button::before {
    display: block;
    width: 14px;
    height: 14px;
    border-radius: 50%;
    background: #fff;
    content: '';
    transition: translate 120ms;
  }
  [aria-checked='true'] {
    background: var(--accent);
  }
  [aria-checked='true']::before {
    translate: 14px;
  }
</style>
