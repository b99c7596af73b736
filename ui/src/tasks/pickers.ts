// A picker for each field. Each remembers its tasks as they were on opening, which is what its edit has "seen".

import Plus from '@lucide/svelte/icons/plus';
import type { TaskRow } from '../bindings/TaskRow';
import { choicesOf, pick, type Anchor, type Choice } from '../kit/overlays.svelte';
import { call } from '../offline/bridge';
import { live } from '../offline/live.svelte';
import { beginEdit, edit } from './actions';
import { addDays, fullDay, shortDay, weekday } from './days';
import { findTasks } from './query';
import type { Target } from './selection.svelte';
import { PRIORITIES, sentence } from './words';

export type FieldPicker = (target: Target, anchor?: Anchor) => void;

/** Offers what was typed, unless it is among the `known` already. */
export const orNew =
  (known: string[], run: (text: string) => unknown) =>
  (text: string): Choice[] =>
    text && !known.includes(text) ? [{ label: text, hint: 'New', icon: Plus, run: () => run(text) }] : [];

export const workingStatuses = () => live.overview.counts.statuses.filter((status) => status !== 'archived');

export const pickStatus: FieldPicker = (target, anchor) => {
  const set = beginEdit(target, 'status');
  const choices = workingStatuses().map((status) => ({
    label: sentence(status),
    status,
    checked: status === target.row?.status,
    run: () => set(status),
  }));
  pick({ label: 'Set status', anchor, choices });
};

export const pickPriority: FieldPicker = (target, anchor) => {
  const choices = choicesOf(PRIORITIES, target.row?.priority, beginEdit(target, 'priority'));
  pick({
    label: 'Set priority',
    anchor,
    choices: choices.map((choice) => ({ ...choice, priority: choice.key })),
  });
};

export const pickOwner: FieldPicker = (target, anchor) => {
  const me = live.settings.myName;
  const agents = live.roster.value.agents.map(({ id }) => id);
  const owners = [...new Set([me, ...agents, ...Object.keys(live.overview.counts.owners).sort()])].filter(
    Boolean,
  );
  const assign = beginEdit(target, 'owner');
  const choices = [null, ...owners].map((owner) => ({
    label: owner ?? 'Nobody',
    hint: owner === me ? 'You' : undefined,
    checked: owner === target.row?.owner,
    run: () => assign(owner),
  }));
  pick({ label: 'Assign to', anchor, choices, suggest: orNew(owners, assign) });
};

export const pickLabel: FieldPicker = (target, anchor) => {
  const has = target.row?.labels ?? [];
  const inUse = Object.keys(live.overview.counts.categories).filter((label) => label !== 'General');
  const known = [...new Set([...has, ...inUse.sort()])];
  const toggle = (label: string) =>
    edit(
      target,
      { labels: has.includes(label) ? has.filter((other) => other !== label) : [...has, label] },
      { labels: has },
    );
  const choices = known.map((label) => ({ label, checked: has.includes(label), run: () => toggle(label) }));
  pick({
    label: target.row ? 'Add or remove a label' : 'Add a label',
    anchor,
    choices,
    suggest: orNew(known, toggle),
  });
};

export const pickProject: FieldPicker = (target, anchor) => {
  const move = beginEdit(target, 'project_id');
  const choices = live.overview.projects
    .filter(({ archived }) => !archived)
    .map(({ id, name }) => ({
      label: name,
      checked: id === target.row?.project_id,
      run: () => move(id),
    }));
  pick({ label: 'Move to project', anchor, choices });
};

export const pickRepeat: FieldPicker = (target, anchor) => {
  const set = beginEdit(target, 'recurrence_rule');
  const choices = [null, 'daily', 'weekly', 'monthly', 'yearly'].map((rule) => ({
    label: sentence(rule ?? 'never'),
    checked: rule === target.row?.recurrence_rule,
    run: () => set(rule),
  }));
  pick({ label: 'Repeat', anchor, choices });
};

export function pickModel(target: Target, current: string | null, anchor?: Anchor) {
  const field = 'metadata.openclaw.preferred_model';
  const set = (model: string | null) => edit(target, { [field]: model }, { [field]: current });
  const { models } = live.roster.value;
  const choices = [{ id: null, name: 'The agent’s own' }, ...models].map(({ id, name }) => ({
    label: name,
    hint: id === name ? undefined : (id ?? undefined),
    checked: id === current,
    run: () => set(id),
  }));
  pick({
    label: 'Preferred model',
    anchor,
    choices,
    suggest: orNew(
      models.map(({ name }) => name),
      set,
    ),
  });
}

/** Reads a day as quick add does. */
async function readDay(text: string) {
  const { title, tokens } = await call('previewQuickAdd', { text: `_ due ${text}`, literal: false });
  return title === '_' ? tokens.find(({ kind }) => kind === 'due')?.value : undefined;
}

const dayPicker =
  (field: 'due_date' | 'start_date', label: string): FieldPicker =>
  (target, anchor) => {
    const { today } = live;
    const set = beginEdit(target, field);
    const choice = (name: string, day: string) => ({ label: name, hint: fullDay(day), run: () => set(day) });
    const choices = [
      choice('Today', today),
      choice('Tomorrow', addDays(today, 1)),
      choice('Next week', addDays(today, 7 - weekday(today))),
      { label: 'No date', run: () => set(null) },
    ];
    async function suggest(text: string) {
      const day = text && (await readDay(text));
      const isListed = choices.some(({ label }) => label.toLowerCase() === text.toLowerCase());
      return day && !isListed ? [choice(shortDay(day, today), day)] : [];
    }
    pick({ label, anchor, choices, suggest, calendar: { day: target.row?.[field] ?? null, pick: set } });
  };

export const pickDue = dayPicker('due_date', 'Due: fri, 15 jan, in 3 days');
export const pickStart = dayPicker('start_date', 'Start: mon, 15 jan, in 3 days');

/** Tasks that match `search`, as choices. */
export async function taskChoices(
  search: string,
  run: (task: TaskRow) => unknown,
  except: string[] = [],
): Promise<Choice[]> {
  const found = await findTasks({ search }, 12);
  return found
    .filter(({ id }) => !except.includes(id))
    .map((task) => ({
      label: task.title,
      status: task.status,
      hint: live.projectNames[task.project_id],
      run: () => run(task),
    }));
}

export const pickParent: FieldPicker = (target, anchor) => {
  const set = beginEdit(target, 'parent_task_id');
  const choices = target.row?.parent_task_id === null ? [] : [{ label: 'No parent', run: () => set(null) }];
  pick({
    label: 'Make a subtask of',
    anchor,
    choices,
    suggest: (text) => taskChoices(text, ({ id }) => set(id), target.ids),
  });
};

export const pickDependency: FieldPicker = (target, anchor) => {
  const has = target.row?.dependency_ids ?? [];
  const add = ({ id }: TaskRow) => edit(target, { dependency_ids: [...has, id] }, { dependency_ids: has });
  pick({
    label: 'Wait for a task',
    anchor,
    suggest: (text) => taskChoices(text, add, [...target.ids, ...has]),
  });
};
