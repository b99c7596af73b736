<!-- @component Quick add in a window of its own, which is hidden between uses. -->
<script lang="ts">
  import { followTheme } from '../app/theme.svelte';
  import type { Theme } from '../bindings/Theme';
  import Keys from '../kit/Keys.svelte';
  import { call, onShell } from '../offline/bridge';
  import { followLine, keepLine } from './line.svelte';
  import QuickAdd from './QuickAdd.svelte';

  let theme = $state<Theme>('dark');
  followTheme(() => theme);

  async function onshown() {
    document.querySelector('input')?.select();
    document.querySelector('input')?.focus();
    theme = (await call('start')).state.theme;
    await followLine();
  }
  const close = () => void call('closeWindow');

  void onshown();
  void onShell('quick-add', ({ kind }) => (kind === 'shown' ? onshown() : keepLine()));
</script>

<main>
  <QuickAdd onadded={close} onclose={close} />
  <div class="actions muted">
    <h1 class="grow">Clawtray quick add</h1>
    <Keys keys="Enter" /> add <Keys keys="Escape" /> close
  </div>
</main>

<style>
  main {
    display: grid;
    grid-template: 1fr auto / minmax(0, 1fr);
    align-items: center;
    height: 100%;
    padding: 12px 18px;
    border: 1px solid var(--line-strong);
    overflow-y: auto;
  }
  .actions,
  h1 {
    font-size: 12px;
    font-weight: 400;
  }
</style>
