// The picker and the question: at most one of each is open, over everything else.

import type { Component } from 'svelte';
import type { Priority } from '../bindings/Priority';

export interface Choice {
  label: string;
  run: () => unknown;
  icon?: Component<{ size?: number }>;
  status?: string;
  priority?: Priority;
  hint?: string;
  keys?: string;
  checked?: boolean;
  /** Choices in a row with the same section share a heading. */
  section?: string;
}

/** Where a picker opens. With none, it is in the middle of the window. */
export type Anchor = Element | DOMRect | null;

export interface Picker {
  label: string;
  anchor?: Anchor;
  /** Narrowed to those whose label has the typed words. */
  choices?: Choice[];
  /** More, made from the typed text. */
  suggest?: (text: string) => Choice[] | Promise<Choice[]>;
  calendar?: { day: string | null; pick: (day: string) => unknown };
}

export interface Question {
  title: string;
  body?: string;
  /** Asks for a line of text, which each answer is given. */
  input?: { label: string; value: string };
  /** What Cancel is called. */
  dismiss?: string;
  /** The last is the default. One that is refused leaves the question open, with the reason. */
  answers: { label: string; run: (text: string) => unknown }[];
}

class Overlays {
  picker = $state.raw<Picker>();
  question = $state.raw<Question>();
}

export const overlays = new Overlays();
export const pick = (picker: Picker) => void (overlays.picker = picker);
export const ask = (question: Question) => void (overlays.question = question);

export function askName(title: string, value: string, label: string, run: (name: string) => unknown) {
  ask({ title, input: { label: 'Name', value }, answers: [{ label, run }] });
}

/** One choice for each entry of `names`. */
export function choicesOf<K extends string>(
  names: Record<K, string>,
  current: K | undefined,
  run: (key: K) => unknown,
) {
  return (Object.keys(names) as K[]).map((key) => ({
    key,
    label: names[key],
    checked: key === current,
    run: () => run(key),
  }));
}
