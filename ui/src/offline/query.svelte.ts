import { live } from './live.svelte';

/**
 * The latest answer of `read`, which runs again when the store or anything it uses has changed.
 * Call it while a component is being set up.
 */
export function follow<T>(read: () => Promise<T>): { readonly value: T | undefined } {
  let value = $state.raw<T>();
  let [asked, shown] = [0, 0];
  $effect(() => {
    void live.changes;
    const turn = ++asked;
    void read().then((answer) => {
      // An answer may be overtaken, but not dropped for being followed: a long replay would starve the view.
      if (turn > shown) [shown, value] = [turn, answer];
    });
  });
  return {
    get value() {
      return value;
    },
  };
}
