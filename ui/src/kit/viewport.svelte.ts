/** The page starts before its window is shown, when it has no height. */
const LIKELY_HEIGHT = 760;

/** The window's height, without the layout that each reading of `innerHeight` forces. */
export const viewport = $state({ height: innerHeight || LIKELY_HEIGHT });

new ResizeObserver(() => (viewport.height = innerHeight || viewport.height)).observe(
  document.documentElement,
);
