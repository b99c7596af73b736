import { expect, test } from 'vitest';
import { Draft } from './draft.svelte';

test('what is typed during a save is saved next, as a change from what that save stored', async () => {
  const saves: string[][] = [];
  const draft = new Draft('a', async (text, seen) => {
    saves.push([seen, text]);
    return text.trim();
  });
  draft.text = 'ab ';
  void draft.save();
  draft.text = 'ab c';
  void draft.save();
  draft.text = 'ab cd';
  await draft.save();
  expect(saves).toEqual([
    ['a', 'ab '],
    ['ab', 'ab cd'],
  ]);
  expect(draft.isSaved).toBe(true);
});

test('a refused save keeps the text, and the next still starts from what the user saw', async () => {
  const seens: string[] = [];
  const draft = new Draft('old', async (text, seen) => {
    if (seens.push(seen) === 1) throw new Error('The disk is full.');
    return text;
  });
  draft.text = 'new';
  await draft.save();
  expect([draft.text, draft.error, draft.isSaved]).toEqual(['new', 'The disk is full.', false]);
  await draft.save();
  expect([seens, draft.error, draft.isSaved]).toEqual([['old', 'old'], '', true]);
});
