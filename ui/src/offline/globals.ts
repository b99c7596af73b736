import { OfflineUIManager, showNotice } from './offline-ui.svelte';
import { StateManager } from './state-manager';

/** Puts the layer on `window`, under the names that the web dashboard gives it. */
export function exposeGlobals() {
  Object.assign(window, { StateManager, OfflineUIManager, showNotice });
}
