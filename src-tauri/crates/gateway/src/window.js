// Runs before the page's own scripts. `settings` comes from bar.rs.

// The old dashboard drops edits while this is false. The gateway is always there to take them.
Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true });
addEventListener('offline', (event) => event.stopImmediatePropagation(), true);
globalThis[settings.tokenGlobal] = settings.token;

if (window === top) {
  const POLL_MS = 1000;
  // The old dashboard holds each edit for a second before it sends it.
  const QUIET_MS = 3000;
  const ask = fetch.bind(window);
  const bar = document.createElement('clawtray-bar');
  bar.setAttribute('role', 'status');
  // It lies over the page, so it leaves the corners free and lets clicks through.
  bar.style.cssText = `all: initial; position: fixed; inset: 0 0 auto; z-index: 2147483647; display: block;
    width: fit-content; max-width: 90vw; margin: auto; padding: 0 14px; border-radius: 0 0 6px 6px;
    font: 12px/20px system-ui, sans-serif; white-space: nowrap; overflow: hidden; text-overflow: ellipsis;
    color: #ffe9b8; background: #4a3608; pointer-events: none`;

  const age = (time) => {
    const minutes = Math.floor((Date.now() - time) / 60_000);
    const [count, unit] =
      minutes < 60 ? [minutes, 'minute'] : minutes < 2880 ? [minutes / 60, 'hour'] : [minutes / 1440, 'day'];
    return minutes < 1
      ? 'under a minute ago'
      : new Intl.RelativeTimeFormat('en').format(-Math.floor(count), unit);
  };

  const show = ({ outage, summary, dataFrom, isMissing }) => {
    if (!outage) return bar.remove();
    const parts = [
      summary,
      dataFrom && `Data from ${age(dataFrom)}`,
      isMissing && 'Some of this view was never opened online',
    ];
    const text = parts.filter(Boolean).join(' · ');
    if (bar.textContent !== text) bar.textContent = text;
    if (!bar.isConnected) document.documentElement.append(bar);
  };

  // A reload waits until nothing that the user did would go with it.
  let lastAction = -Infinity;
  for (const action of ['pointerdown', 'click', 'keydown', 'input', 'drag', 'drop']) {
    addEventListener(action, () => (lastAction = performance.now()), true);
  }
  const typedIn = new Set();
  addEventListener('input', (event) => typedIn.add(event.composedPath()[0]), true);
  const holdsTyping = (field) =>
    field.isConnected &&
    field.matches(':read-write') &&
    field.offsetParent &&
    (field.value ?? field.textContent);

  const poll = async () => {
    try {
      const state = await (await ask(settings.statePath)).json();
      show(state);
      typedIn.forEach((field) => holdsTyping(field) || typedIn.delete(field));
      const isQuiet = typedIn.size === 0 && performance.now() - lastAction > QUIET_MS;
      if (isQuiet && state.mustReload) location.reload();
    } finally {
      setTimeout(poll, POLL_MS);
    }
  };
  addEventListener('DOMContentLoaded', poll);

  // The window has no toolbar.
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented) return;
    if (event.key === 'F5' || ((event.ctrlKey || event.metaKey) && event.key === 'r')) location.reload();
    if (event.altKey && event.key === 'ArrowLeft' && !event.target.matches(':read-write')) history.back();
  });
}
