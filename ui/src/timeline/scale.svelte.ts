import { live } from '../offline/live.svelte';
import { dayNumber } from '../tasks/days';

/** Pixels for a day. */
const ZOOMS = { days: 32, weeks: 12, months: 3 };
export type Zoom = keyof typeof ZOOMS;

/** How far from the left edge a day is put, when the user asks to see it. */
const LEAD_PX = 128;

/** Which days are on screen. Nothing scrolls sideways, so tasks may be centuries apart. */
class Scale {
  zoom = $state<Zoom>('days');
  /** The day number at `LEAD_PX`. Unset, it is today, whichever day that is. */
  #anchor = $state<number>();

  readonly dayWidth = $derived(ZOOMS[this.zoom]);
  readonly origin = $derived((this.#anchor ?? dayNumber(live.today)) - LEAD_PX / this.dayWidth);

  x = (day: number) => Math.round((day - this.origin) * this.dayWidth);
  show = (day?: number) => (this.#anchor = day);
  pan = (pixels: number) => this.show(this.origin + (LEAD_PX + pixels) / this.dayWidth);

  zoomBy(steps: number) {
    const zooms = Object.keys(ZOOMS) as Zoom[];
    this.zoom = zooms[zooms.indexOf(this.zoom) - steps] ?? this.zoom;
  }
}

export const scale = new Scale();
