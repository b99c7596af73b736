import { mount } from 'svelte';
import { startMirror } from '../offline/mirror.svelte';
import { safety } from '../offline/safety.svelte';

let mounting: Promise<unknown> | undefined;

function mountDialogs() {
  mounting ??= import('./Dialogs.svelte').then((dialogs) =>
    mount(dialogs.default, { target: document.body }),
  );
}

/** Settles once the store can be read, which may take a passphrase. */
export const whenUnlocked = () => safety.init(mountDialogs);

/** Starts all that can wait until the window has been drawn. A timer, since a hidden window gets no frames. */
export function startSafety() {
  setTimeout(() => {
    mountDialogs();
    startMirror();
  }, 300);
}
