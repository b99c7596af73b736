// Runs inside the window, and times it from the inside: WebDriver's own round trips would drown the figures.

const invoke = (call) => globalThis.__TAURI_INTERNALS__.invoke('call', { call });
const pause = () => new Promise((done) => setTimeout(done, 200));
const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** Lets everything that a reply sets off run: the UI draws in microtasks. Then lays the page out. */
async function drawn() {
  for (let turn = 0; turn < 40; turn++) await null;
  void document.body.offsetHeight;
}

let asking = 0;
let onDrawn = () => {};
/** How long the script ran after each reply with rows. */
const replyTasks = [];

const { fetch } = globalThis;
globalThis.fetch = async (url, options) => {
  if (!String(options?.body).includes('"command":"pages"')) return fetch(url, options);
  asking++;
  const reply = await fetch(url, options);
  reply.json = async () => {
    const text = await reply.text();
    const started = performance.now();
    void drawn().then(() => {
      replyTasks.push(performance.now() - started);
      if (--asking === 0) onDrawn();
    });
    return JSON.parse(text);
  };
  return reply;
};

/** The time from `act` until all the rows that it asks for are laid out. It starts just after a paint. */
async function untilRows(act) {
  do await nextFrame();
  while (asking > 0);
  const started = performance.now();
  await new Promise((done) => {
    onDrawn = done;
    act();
  });
  return performance.now() - started;
}

async function timeEach(items, time) {
  const samples = [];
  for (const item of items) samples.push(await time(item));
  return samples;
}

/** The clock counts whole milliseconds, so quick calls are timed five at a time. */
async function timeCalls(times, call) {
  return timeEach(Array(times / 5).keys(), async (batch) => {
    const started = performance.now();
    for (let n = 0; n < 5; n++) await call(batch * 5 + n);
    return (performance.now() - started) / 5;
  });
}

globalThis.bench = {
  pings: () => timeCalls(200, () => invoke({ command: 'ping' })),

  /** Empty commands at the pace of `edits`. After a pause, each thread on the way has to be woken. */
  pacedPings: () =>
    timeEach(Array(40).keys(), async () => {
      await pause();
      const started = performance.now();
      await invoke({ command: 'ping' });
      return performance.now() - started;
    }),

  /** Five edits a second, each on disk when its command returns. The window redraws and syncs after each. */
  async edits() {
    const ids = [...document.querySelectorAll('[data-task-id]')].map((row) => row.dataset.taskId);
    return timeEach(Array(60).keys(), async (n) => {
      await pause();
      let took;
      await untilRows(async () => {
        const started = performance.now();
        await globalThis.StateManager.updateTask(ids[n % ids.length], { title: `Edited ${Math.random()}` });
        took = performance.now() - started;
      });
      return took;
    });
  },

  /** Writes to the store and reads the first page of the list in turn, until the first sync has ended. */
  async duringPull() {
    const times = { edits: [], pages: [] };
    const timed = async (samples, call) => {
      const started = performance.now();
      await invoke(call);
      samples.push(performance.now() - started);
      await new Promise((done) => setTimeout(done, 50));
    };
    while (!globalThis.StateManager.syncManager.getStatus().lastSyncTime) {
      await timed(times.edits, {
        command: 'changeViewState',
        changes: { agentViewAgent: `${Math.random()}` },
      });
      await timed(times.pages, {
        command: 'pages',
        asked: [{ query: { nested: true }, offset: 0, limit: 50 }],
      });
    }
    return times;
  },

  async keystrokes(texts) {
    const search = document.querySelector('#search');
    const type = (value) =>
      untilRows(() => Object.assign(search, { value }).dispatchEvent(new Event('input', { bubbles: true })));
    const samples = await timeEach(texts, type);
    await type('');
    return samples;
  },

  switches: (states) =>
    timeEach(states, (state) => untilRows(() => globalThis.StateManager.updateState(state))),

  /** Every script task while scrolling by rows, by screens and by leaps. */
  async scroll() {
    const scroller = [...document.querySelectorAll('[role=treegrid]')]
      .map((grid) => grid.parentElement)
      .sort((a, b) => b.scrollHeight - a.scrollHeight)[0];
    replyTasks.length = 0;
    const steps = [120, 700, scroller.scrollHeight / 25].flatMap((step) => Array(20).fill(step));
    const scrollTasks = await timeEach(steps, async (step) => {
      await nextFrame();
      const started = performance.now();
      scroller.scrollTop = (scroller.scrollTop + step) % scroller.scrollHeight;
      scroller.dispatchEvent(new Event('scroll'));
      await drawn();
      return performance.now() - started;
    });
    return [...scrollTasks, ...replyTasks];
  },
};
