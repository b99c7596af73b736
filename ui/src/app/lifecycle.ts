// What the shell tells the main window: that it is back, being put away, or about to quit.

import { saveDrafts } from '../editing/drafts';
import { call, onShell } from '../offline/bridge';
import { showNotice } from '../offline/offline-ui.svelte';
import { StateManager } from '../offline/state-manager';
import { followLine, keepLine } from '../quick-add/line.svelte';
import { transfer } from '../transfer/transfer.svelte';
import { place } from './place.svelte';

let warnedOf = '';

async function goWhereAsked() {
  const wanted = await call('takePlace');
  if (wanted?.kind === 'needsYou') place.showFilter('needs_you');
  else if (wanted?.kind === 'syncCentre') place.open('sync');
  else if (wanted?.kind === 'task') place.showTask(wanted.id);
}

/** Says whether the window may go. Text that can't be saved brings it back, once. */
async function leave(): Promise<boolean> {
  const [unsaved] = await Promise.all([saveDrafts(), Promise.allSettled([StateManager.flush(), keepLine()])]);
  const text = unsaved.map(({ draft }) => draft.text).join('\n');
  if (!unsaved[0] || text === warnedOf) return true;
  warnedOf = text;
  await call('stay');
  place.showTask(unsaved[0].id);
  showNotice('What you typed could not be saved. Mend or copy it first: leaving again gives it up.', 'error');
  return false;
}

export async function quit() {
  if (await leave()) await call('quit');
}

export async function followShell() {
  await onShell('main', async (event) => {
    const { kind } = event;
    if (kind === 'shown') await goWhereAsked();
    else if (kind === 'transfer') transfer.report(event.progress);
    else if (kind === 'closing') await leave();
    else if (kind === 'quitting') await quit();
  });
  await Promise.all([goWhereAsked(), followLine()]);
}
