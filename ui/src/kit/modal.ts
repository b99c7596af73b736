/** An attachment that opens a `dialog`. A press outside closes it, and the focus goes back where it was. */
export function modal(dialog: HTMLDialogElement) {
  const before = document.activeElement as HTMLElement | null;
  dialog.showModal();
  dialog.scrollTop = 0;
  dialog.addEventListener('mousedown', ({ target }) => target === dialog && dialog.close());
  return () => {
    if (document.activeElement === document.body) before?.focus({ preventScroll: true });
  };
}
