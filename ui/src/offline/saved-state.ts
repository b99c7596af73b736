// The copy in localStorage: preferences and the newest unsent changes. Rust keeps it within quota.

import type { MirrorCursor } from '../bindings/MirrorCursor';
import { call } from './bridge';

const CURRENT = 'projectDashboardState';
const BACKUP = `${CURRENT}.backup`;
const LEGACY = 'projectTasks';

type Marks = Partial<Pick<MirrorCursor, 'store' | 'key'>>;

function marksOf(text: string): Marks | null {
  try {
    return JSON.parse(text) as Marks | null;
  } catch {
    return null;
  }
}

/** The copies that can be read, newest first. */
function copies() {
  return [CURRENT, BACKUP].flatMap((name) => {
    const text = localStorage.getItem(name) ?? '';
    const marks = marksOf(text);
    return marks ? [{ text, ...marks }] : [];
  });
}

const offer = (text: string) => call('salvage', { found: { from: 'localStorage', text } });

/** Offers Rust what was saved for another store, and the legacy list. Says whether there was any. */
export async function salvageSaved({ store }: MirrorCursor): Promise<boolean> {
  const [newest] = copies();
  const isForeign = newest !== undefined && newest.store !== store;
  if (isForeign) await offer(newest.text);
  const legacy = localStorage.getItem(LEGACY) ?? '';
  if (!marksOf(legacy)) return isForeign;
  await offer(legacy);
  localStorage.removeItem(LEGACY);
  return true;
}

export const isSavedUnderOtherKey = ({ key }: MirrorCursor) =>
  copies().some((copy) => (copy.key ?? null) !== key);

export function eraseSaved() {
  [CURRENT, BACKUP, LEGACY].forEach((name) => localStorage.removeItem(name));
}

export async function save({ store, key }: MirrorCursor) {
  const [text, current] = [await call('savedState'), localStorage.getItem(CURRENT)];
  const marks = marksOf(text);
  // The store may have been rebuilt or encrypted meanwhile. The next pass deals with that first.
  if (text === current || marks?.store !== store || marks.key !== key) return;
  // In this order, a large state left by the web dashboard makes room before its successor needs it.
  localStorage.removeItem(BACKUP);
  localStorage.setItem(CURRENT, text);
  if (current) localStorage.setItem(BACKUP, current);
}
