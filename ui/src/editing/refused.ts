import { place } from '../app/place.svelte';
import { showNotice } from '../offline/offline-ui.svelte';
import type { Draft } from './draft.svelte';

/** For a draft whose editor has left the screen: its text waits in the task's detail pane. */
export function reportRefused(id: string, draft: Draft) {
  showNotice(`Not saved. ${draft.error}`, 'error', { label: 'Show', run: () => place.showTask(id) });
}
