// Visits every screen. The pictures are left in target/screenshots, to be looked at.

import { expect, test } from 'vitest';
import { Key } from '../harness';
import { accessibilityFaults, useApp } from './app';

const app = useApp({ sample: true });

/** The keys that lead from the list of all tasks to each screen, and what shows that it is there. */
const SCREENS = {
  list: [`jx`, '[role=toolbar]'],
  detail: [`/postgresql${Key.Enter}${Key.Enter}`, '.markdown h2'],
  board: ['2', '[data-column] [data-task-id]'],
  timeline: ['3', '.bar'],
  agents: ['ga', '[data-task-id]'],
  today: ['gtnPlan the week mon !high #home', '#understood .chip'],
  picker: ['jd', '.calendar'],
  help: ['?', 'dialog h3'],
  empty: ['gd', '.empty h2'],
  sync: ['gs', '#syncSummary'],
  settings: ['', '#myName'],
};

test.each([
  ['dark', 1180, 760],
  ['light', 1180, 760],
  ['light', 800, 560],
])('every screen is accessible and fits, in the %s theme at %i×%i', async (theme, width, height) => {
  const { window } = app;
  await window.resize(width, height);
  for (const [name, [keys = '', sign = '']] of Object.entries(SCREENS)) {
    await window.type(Key.Escape.repeat(2));
    await app.show({ theme, view: 'list' });
    await window.click('nav button', name === 'settings' ? 'Settings' : 'All tasks');
    if (keys) await window.find('[data-task-id]', 'Renew the passport');
    for (const part of keys.split(Key.Enter).flatMap((part, n) => (n > 0 ? [Key.Enter, part] : part))) {
      if (part === Key.Enter) await app.sees('[data-task-id] .title', /^Upgrade PostgreSQL/);
      if (part) await window.type(part);
    }
    await window.find(sign);
    expect.soft(await accessibilityFaults(window), name).toEqual([]);
    const overflow = `return [...document.querySelectorAll('body, main, header, footer, nav, aside')].filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.tagName)`;
    expect.soft(await window.run(overflow), name).toEqual([]);
    await window.screenshot(`${theme}-${width}-${name}`);
  }
});
