import Lock from '@lucide/svelte/icons/lock';
import LockOpen from '@lucide/svelte/icons/lock-open';
import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
import type { AgentAction } from '../bindings/AgentAction';
import type { Command } from '../commands/command';
import { pick, type Anchor } from '../kit/overlays.svelte';
import { live } from '../offline/live.svelte';
import { showNotice } from '../offline/offline-ui.svelte';
import { syncManager } from '../offline/sync-manager';
import { orNew } from '../tasks/pickers';
import { selection } from '../tasks/selection.svelte';
import { quoted } from '../tasks/words';

const task = () => selection.target?.row;
const canAct = () => live.hasServer && task()?.shelf === 'active';

async function act(did: string, action: AgentAction, row = task()) {
  if (!row) return;
  await syncManager.act(row.id, action);
  showNotice(`${did} ${quoted(row.title)}`, 'success');
}

function claim(anchor?: Anchor) {
  const row = task();
  const agents = [...new Set([row?.owner ?? [], live.roster.value.agents.map(({ id }) => id)].flat())];
  const run = (agent: string) => act('Claimed', { action: 'claim', agent }, row);
  pick({
    label: 'Claim for',
    anchor,
    choices: agents.map((agent) => ({ label: agent, run: () => run(agent) })),
    suggest: orNew(agents, run),
  });
}

export const AGENT_COMMANDS: Command[] = [
  { title: 'Claim', icon: Lock, when: () => canAct() && !task()?.locked_by, run: claim },
  {
    title: 'Release',
    icon: LockOpen,
    when: () => canAct() && task()?.locked_by,
    run: () => act('Released', { action: 'release' }),
  },
  {
    title: 'Retry',
    icon: RotateCcw,
    when: canAct,
    run: () => act('Queued another try of', { action: 'retry' }),
  },
];
