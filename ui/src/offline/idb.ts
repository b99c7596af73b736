// The web dashboard's `IDBWrapper` and `CryptoUtils`. Rust seals and opens, so no key comes here.

import { call, type Fields } from './bridge';
import { database, type StoreName } from './database';
import { flushMirror } from './mirror.svelte';
import { safety } from './safety.svelte';

export const CryptoUtils = {
  /** Gives the record as it is to be stored: sealed to its store and key if encryption is on. */
  encrypt: (record: Fields, shelf: StoreName = 'tasks') => call('conceal', { shelf, record }),
  decrypt: async (record: Fields, shelf: StoreName = 'tasks') =>
    (await call('reveal', { shelf, records: [record] }))[0],
};

const revealed = (shelf: StoreName, records: Fields[]) =>
  records.some((record) => 'sealed' in record) ? call('reveal', { shelf, records }) : records;

/** The stores are a mirror: what is written here changes no task, and may be written over. */
export class IDBWrapper {
  init = database;

  /** Gives the recovery key, unless encryption was on already. With no passphrase it uses the keyring. */
  async initEncryption(passphrase: string | null = null) {
    const key = await safety.encrypt(passphrase, false);
    await flushMirror();
    return key;
  }

  async get(store: StoreName, key: IDBValidKey) {
    const record = await (await database()).get(store, key);
    return record && (await revealed(store, [record]))[0];
  }

  getAll = async (store: StoreName) => revealed(store, await (await database()).getAll(store));

  /** Sealed records have blank index values, so it finds none of them by their real ones. */
  query = async (store: StoreName, index: string, value?: IDBValidKey | IDBKeyRange) =>
    revealed(store, await (await database()).getAllFromIndex(store, index, value));

  add = (store: StoreName, record: Fields) => this.#write('add', store, record);
  put = (store: StoreName, record: Fields) => this.#write('put', store, record);
  delete = async (store: StoreName, key: IDBValidKey) => (await database()).delete(store, key);
  clear = async (store: StoreName) => (await database()).clear(store);
  count = async (store: StoreName) => (await database()).count(store);

  async #write(how: 'add' | 'put', store: StoreName, record: Fields) {
    const stored = await CryptoUtils.encrypt(record, store);
    return (await database())[how](store, stored);
  }
}

export const idb = new IDBWrapper();
