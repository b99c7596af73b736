import type { Anchor, Choice } from '../kit/overlays.svelte';

/** Something the user can ask for. The keys, the palette, the menus and the `?` sheet all come from these. */
export interface Command {
  title: string;
  /** The first is the one that is shown. */
  keys?: string[];
  /** A command with an icon is listed in the palette. */
  icon?: Choice['icon'];
  /** Its keys work while typing in a field, too. */
  whileTyping?: boolean;
  /** Holding its key runs it once: by the second time, the cursor may be on another task. */
  once?: boolean;
  when?: () => unknown;
  run: (anchor?: Anchor) => unknown;
}

export const isAvailable = (command: Command) => !command.when || Boolean(command.when());

export const toChoices = (commands: Command[], section?: string, anchor?: Anchor): Choice[] =>
  commands
    .filter((command) => command.icon && isAvailable(command))
    .map(({ title, icon, keys, run }) => ({
      label: title,
      icon,
      keys: keys?.[0],
      section,
      run: () => run(anchor),
    }));
