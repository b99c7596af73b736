import Archive from '@lucide/svelte/icons/archive';
import ArchiveRestore from '@lucide/svelte/icons/archive-restore';
import Calendar from '@lucide/svelte/icons/calendar';
import CalendarClock from '@lucide/svelte/icons/calendar-clock';
import ChartNoAxesColumnIncreasing from '@lucide/svelte/icons/chart-no-axes-column-increasing';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
import FolderInput from '@lucide/svelte/icons/folder-input';
import Link from '@lucide/svelte/icons/link';
import Pencil from '@lucide/svelte/icons/pencil';
import Repeat from '@lucide/svelte/icons/repeat';
import Tag from '@lucide/svelte/icons/tag';
import Trash from '@lucide/svelte/icons/trash';
import User from '@lucide/svelte/icons/user';
import { AGENT_COMMANDS } from '../agents/agent-commands';
import { archive, remove, restore, shelfOf, toggleDone } from '../tasks/actions';
import * as pickers from '../tasks/pickers';
import { selection, type Target } from '../tasks/selection.svelte';
import type { Command } from './command';

const isOn =
  (...shelves: string[]) =>
  () =>
    selection.target && shelves.includes(shelfOf(selection.target));

/** From the keyboard, a picker opens under the task that it is for. */
const titleOf = ({ row }: Target) => row && document.querySelector(`[data-task-id="${row.id}"] .title`);

function onTarget(
  title: string,
  icon: Command['icon'],
  keys: string[],
  act: pickers.FieldPicker,
  when = isOn('active', 'archived'),
): Command {
  return {
    title,
    icon,
    keys,
    once: true,
    when,
    run: (anchor) => selection.target && act(selection.target, anchor ?? titleOf(selection.target)),
  };
}

/** Renames in the row where the view can, and otherwise in the detail pane. */
function rename({ ids: [id] }: Target) {
  if (!selection.opened && selection.rows?.rename) return selection.rows.rename();
  selection.opened = id;
  selection.focusOnOpen = true;
}

export const TASK_COMMANDS: Command[] = [
  onTarget('Complete or reopen', CircleCheck, ['c', 'Space'], toggleDone),
  onTarget(
    'Rename',
    Pencil,
    ['r', 'F2'],
    rename,
    () => selection.checked.size === 0 && isOn('active', 'archived')(),
  ),
  onTarget('Set status', CircleDashed, ['s'], pickers.pickStatus),
  onTarget('Set priority', ChartNoAxesColumnIncreasing, ['p'], pickers.pickPriority),
  onTarget('Assign', User, ['a'], pickers.pickOwner),
  onTarget('Label', Tag, ['l'], pickers.pickLabel),
  onTarget('Set due date', Calendar, ['d'], pickers.pickDue),
  onTarget('Set start date', CalendarClock, ['shift+d'], pickers.pickStart),
  onTarget('Repeat', Repeat, [], pickers.pickRepeat),
  onTarget('Move to project', FolderInput, ['m'], pickers.pickProject),
  onTarget('Make a subtask of', CornerDownRight, ['shift+m'], pickers.pickParent),
  onTarget('Wait for a task', Link, ['w'], pickers.pickDependency),
  ...AGENT_COMMANDS,
  onTarget('Archive', Archive, ['e'], archive, isOn('active')),
  onTarget('Restore', ArchiveRestore, ['e'], restore, isOn('archived', 'deleted')),
  onTarget('Delete', Trash, ['Delete', 'mod+Backspace'], remove),
];
