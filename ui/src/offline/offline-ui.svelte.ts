// What the window says about the connection: the two badges, the error banner and notices.

import { call, messageOf } from './bridge';
import { live } from './live.svelte';
import { syncManager } from './sync-manager';

type NoticeKind = 'info' | 'success' | 'error';
interface NoticeAction {
  label: string;
  run: () => unknown;
}
export interface Notice {
  id: number;
  message: string;
  kind: NoticeKind;
  action?: NoticeAction;
}

const SYNCED_SHOWN_MS = 3_000;
const NOTICE_SHOWN_MS = { info: 6_000, success: 6_000, error: 9_000 };

class OfflineUI {
  notices = $state.raw<Notice[]>([]);
  /** The error banner's text. */
  error = $state('');
  isStatusOpen = $state(false);
  #isSyncingNow = $state(false);
  #hasJustSynced = $state(false);
  #syncedTimer: ReturnType<typeof setTimeout> | undefined;
  #lastNotice = 0;

  readonly isSyncing = $derived(this.#isSyncingNow || live.status.syncing);

  readonly syncBadge = $derived.by(() => {
    if (this.isSyncing) return { state: 'syncing', text: 'Syncing changes…' };
    if (live.status.failed > 0 || this.error) return { state: 'error', text: 'Sync error occurred' };
    if (this.#hasJustSynced && live.status.health === 'synced')
      return { state: 'synced', text: 'All changes synced' };
    return null;
  });

  /** `review` opens the place where conflicts are shown. */
  init(review: () => void) {
    let aboutChange = '';
    syncManager.on('syncError', async ({ item, error }) => {
      if (item) return this.showError((aboutChange = `${item.summary}: ${error}`));
      // Being out of reach is ordinary, and the status badge says so already.
      const cause = (await call('status')).outage?.cause;
      if (cause !== 'unreachable' && cause !== 'interrupted') this.showError(error);
    });
    // The server being back ends an outage, but not the failure of a change.
    syncManager.on('online', () => this.error === aboutChange || this.hideError());
    syncManager.on('syncComplete', () => this.#showSynced());
    syncManager.on('conflictDetected', ({ item }) => {
      const what = item ? `Conflict: ${item.summary}` : 'There is a conflict';
      this.showNotice(`${what}. Both versions are kept.`, 'info', {
        label: 'Review',
        run: review,
      });
    });
    $effect.root(() => {
      $effect(() => {
        const { online, failed, pending } = live.status;
        if (online && failed + pending === 0) this.hideError();
      });
    });
  }

  showError(message: string) {
    this.error = message;
  }

  hideError() {
    this.error = '';
  }

  async retry() {
    this.hideError();
    await syncManager.retry();
    await this.#sync(syncManager.processQueue);
  }

  syncNow = () => this.#sync(syncManager.syncAll);

  /** A new notice replaces the last of its sort. Gives its id. */
  showNotice(message: string, kind: NoticeKind = 'info', action?: NoticeAction) {
    const id = ++this.#lastNotice;
    const others = this.notices.filter((notice) => (notice.kind === 'error') !== (kind === 'error'));
    this.notices = [...others, { id, message, kind, action }];
    setTimeout(() => this.dismiss(id), NOTICE_SHOWN_MS[kind]);
    return id;
  }

  showFailure = (error: unknown) => this.showNotice(messageOf(error), 'error');

  dismiss(id: number) {
    this.notices = this.notices.filter((notice) => notice.id !== id);
  }

  async #sync(round: typeof syncManager.syncAll) {
    this.#isSyncingNow = true;
    try {
      const { outage } = await round();
      if (outage) this.showError(outage.message);
      else this.#showSynced();
    } catch (error) {
      this.showError(messageOf(error));
    } finally {
      this.#isSyncingNow = false;
    }
  }

  #showSynced() {
    this.#hasJustSynced = true;
    clearTimeout(this.#syncedTimer);
    this.#syncedTimer = setTimeout(() => (this.#hasJustSynced = false), SYNCED_SHOWN_MS);
  }
}

export const OfflineUIManager = new OfflineUI();
export const showNotice = OfflineUIManager.showNotice.bind(OfflineUIManager);
