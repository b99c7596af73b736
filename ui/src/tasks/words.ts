// What things are called on screen.

import type { Filter } from '../bindings/Filter';
import type { Grouping } from '../bindings/Grouping';
import type { Priority } from '../bindings/Priority';
import type { Sort } from '../bindings/Sort';

export const FILTERS: Record<Filter, string> = {
  all: 'All tasks',
  pending: 'Open',
  today: 'Today',
  needs_you: 'Needs you',
  my_tasks: 'My tasks',
  overdue: 'Overdue',
  blocked: 'Blocked',
  no_due_date: 'No due date',
  completed: 'Completed',
  archived: 'Archived',
  deleted: 'Deleted',
};

export const SORTS: Record<Sort, string> = {
  newest: 'Newest',
  oldest: 'Oldest',
  updated: 'Last updated',
  alpha: 'Title',
  due: 'Due date',
  start: 'Start date',
  priority: 'Priority',
};

export const GROUPINGS: Record<Grouping, string> = {
  none: 'No groups',
  status: 'By status',
  priority: 'By priority',
  project: 'By project',
  owner: 'By owner',
  category: 'By label',
  due: 'By due date',
};

export const PRIORITIES: Record<Priority, string> = {
  critical: 'Critical',
  high: 'High',
  medium: 'Medium',
  low: 'Low',
};

/** `in_progress` as `In progress`. */
export const sentence = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');

let numbers: Intl.NumberFormat | undefined;
/** With the user's thousands separator. `toLocaleString` would make a formatter for every call. */
export const figure = (count: number) =>
  count < 1_000 ? String(count) : (numbers ??= new Intl.NumberFormat()).format(count);

export const counted = (count: number, noun: string) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Short enough to leave room for the rest of a message. */
export function quoted(title: string) {
  const letters = [...title];
  return `“${letters.length > 48 ? `${letters.slice(0, 47).join('')}…` : title}”`;
}
