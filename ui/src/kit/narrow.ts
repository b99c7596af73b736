/** More than anyone scrolls through. Typing reaches the rest. */
const MOST = 100;

/** The choices whose label has every typed word: first the one it spells out, then those it begins. */
export function narrow<C extends { label: string }>(choices: C[], text: string): C[] {
  const typed = text.trim().toLowerCase();
  const words = typed.split(/\s+/);
  const rank = (label: string) => (label === typed ? 0 : label.startsWith(typed) ? 1 : 2);
  return choices
    .map((choice) => ({ choice, label: choice.label.trim().toLowerCase() }))
    .filter(({ label }) => words.every((word) => label.includes(word)))
    .sort((a, b) => rank(a.label) - rank(b.label))
    .slice(0, MOST)
    .map(({ choice }) => choice);
}
