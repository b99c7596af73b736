/** The window's height, without the layout that each reading of `innerHeight` forces. */
export const viewport = $state({ height: innerHeight });

addEventListener('resize', () => (viewport.height = innerHeight));
