// Encryption, backups and recovered changes, as the window sees them.

import type { Encryption } from '../bindings/Encryption';
import { call, onEngine } from './bridge';
import { changing, live } from './live.svelte';

class Safety {
  encryption = $state.raw() as Encryption;
  /** On show until the user has put it somewhere safe. */
  recoveryKey = $state<string | null>(null);
  /** What the last recovery brought back. */
  recovery = $state<string | null>(null);
  #onUnlocked = () => {};

  /** Settles once the store can be read. `askToUnlock` is called if that takes the user. */
  async init(askToUnlock: () => unknown) {
    void onEngine((event) => event.kind === 'encryption' && this.#hear(event.data)).then(this.#refresh);
    const unlocked = new Promise<void>((resolve) => (this.#onUnlocked = resolve));
    await this.#refresh();
    if (this.encryption.locked) askToUnlock();
    await unlocked;
  }

  async unlock(secret: string | null) {
    await call('unlock', { secret });
    await this.#refresh();
  }

  /** With `renew`, gives an encrypted store new protection and a new recovery key. */
  async encrypt(passphrase: string | null, renew: boolean) {
    this.recoveryKey = await call('encrypt', { passphrase, renew });
    await this.#refresh();
    return this.recoveryKey;
  }

  decrypt = () => call('decrypt').then(this.#refresh);

  getBackups = () => call('backups');
  backUp = () => changing(call('backUp'));
  restoreBackup = (name: string) => changing(call('restoreBackup', { name }));

  getRecovered = (limit: number) => call('recovered', { limit });
  /** With no id, all of them. */
  applyRecovered = (id: string | null = null) => changing(call('applyRecovered', { id }));
  discardRecovered = (id: string | null = null) => changing(call('discardRecovered', { id }));

  async refreshRecovery() {
    this.recovery = await call('recovery');
  }

  async dismissRecovery() {
    await call('dismissRecovery');
    this.recovery = null;
  }

  #refresh = async () => this.#hear(await call('encryption'));

  #hear(encryption: Encryption) {
    const hasChanged = this.encryption && this.encryption.locked !== encryption.locked;
    this.encryption = encryption;
    if (encryption.locked) return;
    this.#onUnlocked();
    if (hasChanged) live.changes++;
  }
}

export const safety = new Safety();
