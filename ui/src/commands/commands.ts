import Bookmark from '@lucide/svelte/icons/bookmark';
import Download from '@lucide/svelte/icons/download';
import Folder from '@lucide/svelte/icons/folder';
import FolderPlus from '@lucide/svelte/icons/folder-plus';
import Keyboard from '@lucide/svelte/icons/keyboard';
import Plus from '@lucide/svelte/icons/plus';
import Power from '@lucide/svelte/icons/power';
import Redo2 from '@lucide/svelte/icons/redo-2';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import Search from '@lucide/svelte/icons/search';
import SunMoon from '@lucide/svelte/icons/sun-moon';
import Undo2 from '@lucide/svelte/icons/undo-2';
import Upload from '@lucide/svelte/icons/upload';
import { tick } from 'svelte';
import { quit } from '../app/lifecycle';
import { place } from '../app/place.svelte';
import { pick } from '../kit/overlays.svelte';
import { live } from '../offline/live.svelte';
import { OfflineUIManager } from '../offline/offline-ui.svelte';
import { StateManager } from '../offline/state-manager';
import { addProject } from '../sidebar/projects';
import { redo, undo } from '../tasks/actions';
import { taskChoices } from '../tasks/pickers';
import { exportTasks, importTasks } from '../transfer/transfer.svelte';
import { toChoices, type Command } from './command';
import { CURSOR_COMMANDS } from './cursor-commands';
import { LAYOUTS, MAIN_PLACES, OTHER_PLACES, SHELVES } from './destinations';
import { DISPLAY } from './display-commands';
import { TASK_COMMANDS } from './task-commands';

async function search() {
  place.page = 'tasks';
  await tick();
  const field = document.querySelector<HTMLInputElement>('#search');
  field?.focus();
  field?.select();
}

function switchTheme() {
  StateManager.updateState({ theme: document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark' });
}

export function showPalette() {
  const projects = live.overview.projects
    .filter(({ inbox }) => !inbox)
    .map(({ id, name }) => ({
      label: name,
      icon: Folder,
      section: 'Projects',
      run: () => place.showProject(id),
    }));
  const views = live.overview.views.map(({ id, name }) => ({
    label: name,
    icon: Bookmark,
    section: 'Views',
    run: () => place.showSavedView(id),
  }));
  pick({
    label: 'Type a command, or find a task',
    choices: [
      ...Object.entries(COMMANDS).flatMap(([section, commands]) => toChoices(commands, section)),
      ...projects,
      ...views,
    ],
    suggest: (text) => (text ? taskChoices(text, ({ id }) => place.showTask(id)) : []),
  });
}

/** Every command that is not one view's own, by heading. */
export const COMMANDS: Record<string, Command[]> = {
  Task: TASK_COMMANDS,
  General: [
    {
      title: 'New task',
      icon: Plus,
      keys: ['n', 'mod+n'],
      whileTyping: true,
      run: () => place.startAdding(),
    },
    { title: 'Search', icon: Search, keys: ['/', 'mod+f'], whileTyping: true, run: search },
    { title: 'Command palette', keys: ['mod+k'], whileTyping: true, run: showPalette },
    { title: 'Undo', icon: Undo2, keys: ['mod+z', 'z'], run: undo },
    { title: 'Redo', icon: Redo2, keys: ['mod+shift+z', 'mod+y', 'shift+z'], run: redo },
    {
      title: 'Sync now',
      icon: RefreshCw,
      keys: ['mod+r'],
      whileTyping: true,
      when: () => live.hasServer,
      run: OfflineUIManager.syncNow,
    },
    { title: 'New project', icon: FolderPlus, run: () => addProject(null) },
    { title: 'Import tasks', icon: Download, run: () => importTasks() },
    { title: 'Export as JSON', icon: Upload, run: () => exportTasks('json') },
    { title: 'Export as CSV', icon: Upload, run: () => exportTasks('csv') },
    { title: 'Switch between dark and light', icon: SunMoon, run: switchTheme },
    { title: 'Keyboard shortcuts', icon: Keyboard, keys: ['?'], run: () => (place.isHelpOpen = true) },
    { title: 'Quit', icon: Power, keys: ['mod+q'], whileTyping: true, run: quit },
  ],
  'Go to': [...MAIN_PLACES, ...SHELVES, ...OTHER_PLACES],
  View: [...LAYOUTS, ...Object.values(DISPLAY)],
  Move: CURSOR_COMMANDS,
};
