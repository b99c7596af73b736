import ChevronDown from '@lucide/svelte/icons/chevron-down';
import CloudAlert from '@lucide/svelte/icons/cloud-alert';
import CloudUpload from '@lucide/svelte/icons/cloud-upload';
import Lock from '@lucide/svelte/icons/lock';
import Repeat from '@lucide/svelte/icons/repeat';
import TextAlignStart from '@lucide/svelte/icons/text-align-start';
import { flushSync, mount, type Component } from 'svelte';

/**
 * An attachment that puts an icon in its element. The icon is drawn once and then copied, because
 * a component for each one would be most of the cost of a row.
 */
function stamp(icon: Component<{ size: number }>) {
  const target = document.createElement('span');
  flushSync(() => mount(icon, { target, props: { size: 13 } }));
  return (element: HTMLElement) => element.replaceChildren(...target.cloneNode(true).childNodes);
}

export const chevron = stamp(ChevronDown);
export const described = stamp(TextAlignStart);
export const repeating = stamp(Repeat);
export const locked = stamp(Lock);
export const waiting = stamp(CloudUpload);
export const stuck = stamp(CloudAlert);
