import { CryptoUtils, idb, IDBWrapper } from './idb';
import { OfflineUIManager, showNotice } from './offline-ui.svelte';
import { escapeHtml, isValidPriority, isValidStatus, sanitizeCategory, sanitizeTaskText } from './security';
import { StateManager } from './state-manager';

/** Puts the layer on `window`, under the names that the web dashboard gives it. */
export function exposeGlobals() {
  Object.assign(window, { StateManager, OfflineUIManager, showNotice });
  Object.assign(window, { IDBWrapper, idb, CryptoUtils, initEncryption: idb.initEncryption });
  Object.assign(window, { escapeHtml, sanitizeCategory, isValidPriority, isValidStatus, sanitizeTaskText });
}
