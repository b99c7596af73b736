// Dragging by pointer events, because HTML's own drag and drop does not work in WebKitGTK.

/** A press that moves less than this is a click. */
const SLOP_PX = 5;

interface Drag {
  move(event: PointerEvent): void;
  /** Escape, or losing the pointer, ends it without a drop. */
  end(isDropped: boolean): unknown;
}

/** Call it on `pointerdown`. */
export function drag(down: PointerEvent, { move, end }: Drag) {
  if (down.button !== 0) return;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let state: 'pressed' | 'dragging' | 'over' = 'pressed';

  function finish(isDropped: boolean) {
    if (state !== 'dragging') return;
    state = 'over';
    void end(isDropped);
  }

  function release(event: PointerEvent) {
    finish(event.type === 'pointerup');
    if (state === 'pressed') return listening.abort();
    // The click that follows a drag is not one.
    addEventListener('click', (click) => click.stopPropagation(), options);
    addEventListener('pointerdown', () => listening.abort(), options);
    setTimeout(() => listening.abort());
  }

  addEventListener(
    'pointermove',
    (event) => {
      if (state === 'pressed' && Math.hypot(event.x - down.x, event.y - down.y) > SLOP_PX) state = 'dragging';
      if (state === 'dragging') move(event);
    },
    options,
  );
  addEventListener(
    'keydown',
    (event) => {
      if (event.key !== 'Escape' || state !== 'dragging') return;
      event.preventDefault();
      finish(false);
    },
    options,
  );
  addEventListener('pointerup', release, options);
  addEventListener('pointercancel', release, options);
}
