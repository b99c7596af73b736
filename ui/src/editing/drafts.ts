// The drafts that are open, or that could not be saved.

import { SvelteMap } from 'svelte/reactivity';
import { StateManager } from '../offline/state-manager';
import { Draft } from './draft.svelte';

export type TextField = 'title' | 'description' | 'estimated_effort' | 'actual_effort';

/** What is no number goes as it was typed, for Rust to refuse. */
function valueOf(field: TextField, text: string) {
  if (!field.endsWith('_effort')) return text;
  const hours = Number(text.replace(',', '.'));
  return text.trim() === '' ? null : Number.isFinite(hours) ? hours : text;
}

const drafts = new SvelteMap<string, { id: string; draft: Draft }>();
const keyOf = (id: string, field: TextField) => `${id} ${field}`;

export const draftOf = (id: string, field: TextField) => drafts.get(keyOf(id, field))?.draft;

/** Begins editing from the text on screen, unless earlier typing is still unsaved. */
export function openDraft(id: string, field: TextField, shown: string): Draft {
  const draft =
    draftOf(id, field) ??
    new Draft(shown, async (text, seen) => {
      await StateManager.updateTask(id, { [field]: valueOf(field, text) }, { [field]: valueOf(field, seen) });
      // Not the title in the reply: if only spaces were typed, that may be an agent's, which the user has not seen.
      return field === 'title' ? text.trim() : text;
    });
  drafts.set(keyOf(id, field), { id, draft });
  return draft;
}

export const dropDraft = (id: string, field: TextField) => void drafts.delete(keyOf(id, field));

/** Saves every draft, and gives those that were refused. */
export async function saveDrafts() {
  await Promise.all([...drafts.values()].map(({ draft }) => draft.save()));
  return [...drafts.values()].filter(({ draft }) => !draft.isSaved);
}
