// The only ways in which a task's text becomes markup, or leads out of the window.

import { PRIORITIES } from '../tasks/words';
import { call } from './bridge';
import { live } from './live.svelte';

/** Safe between tags and inside a quoted attribute. */
export function escapeHtml(text: unknown): string {
  const holder = Object.assign(document.createElement('div'), { textContent: String(text ?? '') });
  return holder.innerHTML.replaceAll('"', '&quot;').replaceAll("'", '&#39;');
}

/** For scripts that want text cut to fit. Clawtray itself refuses what is too long, and cuts nothing. */
export const sanitizeTaskText = (text: unknown, max = 500) =>
  [...String(text ?? '').trim()].slice(0, max).join('');
export const sanitizeCategory = (name: unknown) => sanitizeTaskText(name, 30) || 'General';

export const isValidPriority = (priority: string) => Object.hasOwn(PRIORITIES, priority);
/** The standard statuses, and any others that the server uses. */
export const isValidStatus = (status: string) => live.overview.counts.statuses.includes(status);

/** HTML that can run nothing and load nothing. */
export const renderMarkdown = (source: string) => call('markdown', { source });

/** Sends a click on a link to the user's browser. Says whether it was on one. */
export function openClickedLink(event: MouseEvent): boolean {
  const link = (event.target as Element).closest<HTMLAnchorElement>('a[href]');
  if (!link) return false;
  event.preventDefault();
  void call('openLink', { url: link.href });
  return true;
}
