// The only ways in which a task's text becomes markup, or leads out of the window.

import { call } from './bridge';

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
