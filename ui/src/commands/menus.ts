import { pick, type Anchor } from '../kit/overlays.svelte';
import { toChoices } from './command';
import { TASK_COMMANDS } from './task-commands';

export function showTaskMenu(anchor: Anchor) {
  pick({ label: 'Task actions', anchor, choices: toChoices(TASK_COMMANDS, undefined, anchor) });
}
