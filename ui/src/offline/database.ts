// The web dashboard's IndexedDB schema, for the page and the mirror's worker alike.

import { deleteDB, openDB, type IDBPDatabase } from 'idb';

const NAME = 'OpenClawDashboardDB';
const VERSION = 3;
const STORES = {
  tasks: { keyPath: 'id', autoIncrement: false, indexes: ['category', 'completed', 'updatedAt'] },
  syncQueue: { keyPath: 'id', autoIncrement: true, indexes: ['timestamp', 'operation'] },
  apiCache: { keyPath: 'url', autoIncrement: false, indexes: ['timestamp'] },
};

export type StoreName = keyof typeof STORES;
export const STATE_KEY = 'dashboard_state';

let opening: Promise<IDBPDatabase> | undefined;

function forget() {
  void opening?.then((db) => db.close()).catch(() => {});
  opening = undefined;
}

/** Opens it anew after it was deleted, closed by the browser, or failed to open. */
export function database(): Promise<IDBPDatabase> {
  opening ??= openDB(NAME, VERSION, {
    upgrade(db) {
      for (const [name, { indexes, ...options }] of Object.entries(STORES)) {
        if (db.objectStoreNames.contains(name)) continue;
        const store = db.createObjectStore(name, options);
        indexes.forEach((index) => store.createIndex(index, index));
      }
    },
    blocking: forget,
    terminated: forget,
  });
  opening.catch(forget);
  return opening;
}

export const deleteDatabase = () => deleteDB(NAME);
