import { Entry } from '../editing/entry.svelte';
import { call } from '../offline/bridge';
import { coalesce } from '../offline/coalesce';

const KEEP_AFTER_MS = 300;

/** What is in this window's quick-add box. It is stored, so that closing or quitting loses nothing. */
export const line = new Entry();

let kept: string | undefined;

/** Settles once the line is stored as it stands. */
export const keepLine = coalesce(async () => {
  const { text } = line;
  if (kept === undefined || text === kept) return;
  await call('keepUnfinishedLine', { text });
  kept = text;
});

/** Brings back what was left in the box, and stores what is typed from then on. Calls take turns. */
export const followLine = coalesce(async () => {
  if (kept !== undefined) return;
  kept = await call('unfinishedLine');
  line.text = [kept, line.text].filter(Boolean).join(' ');
  $effect.root(() => {
    $effect(() => {
      const timer = setTimeout(keepLine, line.text ? KEEP_AFTER_MS : 0);
      return () => clearTimeout(timer);
    });
  });
});
