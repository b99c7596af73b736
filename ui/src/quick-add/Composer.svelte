<!-- @component Quick add above the tasks. It stays open, for adding one after another. -->
<script lang="ts">
  import { place } from '../app/place.svelte';
  import type { TaskObject } from '../bindings/TaskObject';
  import { call } from '../offline/bridge';
  import { showNotice } from '../offline/offline-ui.svelte';
  import { selection } from '../tasks/selection.svelte';
  import { quoted } from '../tasks/words';
  import QuickAdd from './QuickAdd.svelte';

  async function onadded({ id, title }: TaskObject) {
    selection.reveal(id);
    if ((await call('locate', { query: place.query, id })) !== null) return;
    showNotice(`Added ${quoted(title)}. This view does not show it.`, 'success', {
      label: 'Open',
      run: () => place.showTask(id),
    });
  }

  function onclose() {
    place.isAdding = false;
    selection.rows?.screen?.focus();
  }
</script>

<div><QuickAdd defaults={place.defaults} {onadded} {onclose} /></div>

<style>
  div {
    margin: 10px 12px 6px;
    padding: 8px 10px 10px 18px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
  }
  div:focus-within {
    border-color: var(--accent-line);
  }
</style>
