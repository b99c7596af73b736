// The days that a task's bar covers, and what dragging it does to the task's dates.

import type { TaskRow } from '../bindings/TaskRow';
import { dayAt, dayNumber } from '../tasks/days';

export type Dates = Pick<TaskRow, 'start_date' | 'due_date'>;
/** The part of a bar that is held. */
export type Grip = 'start' | 'whole' | 'due';

/** Day numbers, both included. The server allows a start after the due date. */
export function spanOf({ start_date, due_date }: Dates) {
  const days = [start_date, due_date].flatMap((day) => (day ? dayNumber(day) : []));
  return { first: Math.min(...days), last: Math.max(...days) };
}

/** Only the dates that change. Stretching a task that has one date gives it the other. */
export function shifted(task: Dates, grip: Grip, days: number): Partial<Dates> {
  const { first, last } = spanOf(task);
  const move = (day: string | null) => day && dayAt(dayNumber(day) + days);
  const [from, to] =
    grip === 'start' ? [Math.min(first + days, last), last] : [first, Math.max(last + days, first)];
  if (grip !== 'whole' && from === first && to === last) return {};
  const dates =
    grip === 'whole'
      ? { start_date: move(task.start_date), due_date: move(task.due_date) }
      : { start_date: dayAt(from), due_date: dayAt(to) };
  return Object.fromEntries(
    Object.entries(dates).filter(([field, day]) => day !== task[field as keyof Dates]),
  );
}
