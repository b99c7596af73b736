import { Entry } from '../editing/entry.svelte';

/** Outlives the box, so that closing it by mistake loses nothing. */
export const line = new Entry();
