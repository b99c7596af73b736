// Turns key presses into commands.

import { keyOf } from '../kit/keys';
import { isAvailable, type Command } from './command';
import { COMMANDS } from './commands';

/** How long the second key of `g t` may take. */
const SEQUENCE_MS = 1_500;

class ViewKeys {
  commands = $state.raw<Command[]>([]);
}

/** Those of the view on screen. They come before all others. */
export const viewKeys = new ViewKeys();

/** Call it while a view is being set up. */
export function useKeys(commands: Command[]) {
  $effect(() => {
    viewKeys.commands = commands;
    return () => (viewKeys.commands = []);
  });
}

let leader = { key: '', at: 0 };

export function runShortcut(event: KeyboardEvent) {
  const key = keyOf(event);
  const target = event.target as Element;
  if (!key || event.defaultPrevented || document.querySelector('dialog[open]')) return;
  if ((key === 'Enter' || key === 'Space') && target.closest('button, a, summary, input')) return;
  const isTyping = target.matches('textarea, input:not([type=checkbox])');
  if (isTyping && !key.startsWith('mod+')) return;

  const keys = leader.key && event.timeStamp - leader.at < SEQUENCE_MS ? `${leader.key} ${key}` : key;
  leader = { key: keys === 'g' ? keys : '', at: event.timeStamp };
  const command = [...viewKeys.commands, ...Object.values(COMMANDS).flat()].find(
    (command) => command.keys?.includes(keys) && (command.whileTyping || !isTyping) && isAvailable(command),
  );
  if (!command) return;
  event.preventDefault();
  if (!(event.repeat && command.once)) void command.run();
}
