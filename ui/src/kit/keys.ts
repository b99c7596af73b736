// Keys as commands name them: `mod+k`, `shift+ArrowUp`, `?`, and `g t` for one after another.

const SHOWN: Record<string, string> = {
  mod: globalThis.navigator?.userAgent.includes('Mac') ? '⌘' : 'Ctrl',
  shift: 'Shift',
  alt: 'Alt',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
  Delete: 'Del',
  Plus: '+',
};

type Press = Pick<
  KeyboardEvent,
  'key' | 'code' | 'keyCode' | 'isComposing' | `${'ctrl' | 'meta' | 'alt' | 'shift'}Key`
>;

/** Empty while an input method is composing. WebKit marks the Enter that ends that only by its key code. */
export function keyOf(event: Press): string {
  if (event.isComposing || event.keyCode === 229) return '';
  let key = { ' ': 'Space', '+': 'Plus' }[event.key] ?? event.key;
  // On macOS, Option turns a letter into a sign.
  const isLetter = /^\p{L}$/u.test(key) || (event.altKey && !event.ctrlKey && event.code.startsWith('Key'));
  // On a Cyrillic or Greek layout, a letter counts as the Latin one on the same key.
  if (isLetter) key = (/[a-z]/i.test(key) ? key : event.code.replace('Key', '')).toLowerCase();
  // Which digits and signs need Shift depends on the layout.
  const isShifted = event.shiftKey && (isLetter || event.key.length > 1 || key === 'Space');
  return [(event.ctrlKey || event.metaKey) && 'mod', event.altKey && 'alt', isShifted && 'shift', key]
    .filter(Boolean)
    .join('+');
}

export const keycaps = (keys: string) =>
  keys.split(/[+ ]/).map((key) => SHOWN[key] ?? (key.length > 1 ? key : key.toUpperCase()));

/** An attachment for a field that takes the focus when it appears. */
export const autofocus = (field: HTMLElement) => field.focus();
