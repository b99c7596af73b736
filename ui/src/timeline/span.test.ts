import { expect, test } from 'vitest';
import { shifted } from './span';

const week = { start_date: '2028-02-24', due_date: '2028-02-28' };
const dueOnly = { start_date: null, due_date: '2027-03-28' };

test('moving a bar moves the dates that the task has, across a leap day or a change of clocks', () => {
  expect(shifted(week, 'whole', 2)).toEqual({ start_date: '2028-02-26', due_date: '2028-03-01' });
  expect(shifted(dueOnly, 'whole', 1)).toEqual({ due_date: '2027-03-29' });
});

test('an end stops at the other end', () => {
  expect(shifted(week, 'due', -30)).toEqual({ due_date: '2028-02-24' });
  expect(shifted(week, 'start', 30)).toEqual({ start_date: '2028-02-28' });
  expect(shifted(dueOnly, 'due', -1)).toEqual({});
});

test('stretching a task with one date gives it the other', () => {
  expect(shifted(dueOnly, 'start', -2)).toEqual({ start_date: '2027-03-26' });
});
