import { tick } from 'svelte';
import { live } from './live.svelte';

/**
 * The latest answer of `read`, which runs again when the store or anything it uses has changed.
 * Call it while a component is being set up.
 */
export function follow<T>(read: () => Promise<T>) {
  let value = $state.raw<T>();
  let [asked, shown] = [0, 0];
  let reading: Promise<void> | undefined;
  $effect(() => {
    void live.changes;
    const turn = ++asked;
    reading = read().then((answer) => {
      // An answer may be overtaken, but not dropped for being followed: a long replay would starve the view.
      if (turn > shown) [shown, value] = [turn, answer];
    });
  });
  return {
    get value() {
      return value;
    },
    /** Settles once `value` shows every edit made so far. */
    async caughtUp() {
      await tick();
      await reading;
    },
  };
}
