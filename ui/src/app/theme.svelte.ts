import { MediaQuery } from 'svelte/reactivity';
import type { Theme } from '../bindings/Theme';

const prefersLight = new MediaQuery('prefers-color-scheme: light');

/** Call it while a component is being set up. */
export function followTheme(chosen: () => Theme) {
  $effect.pre(() => {
    const system = prefersLight.current ? 'light' : 'dark';
    document.documentElement.dataset.theme = chosen() === 'system' ? system : chosen();
  });
}
