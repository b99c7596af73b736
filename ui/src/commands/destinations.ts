import Archive from '@lucide/svelte/icons/archive';
import BellDot from '@lucide/svelte/icons/bell-dot';
import Bot from '@lucide/svelte/icons/bot';
import ChartGantt from '@lucide/svelte/icons/chart-gantt';
import Globe from '@lucide/svelte/icons/globe';
import Inbox from '@lucide/svelte/icons/inbox';
import Layers from '@lucide/svelte/icons/layers';
import List from '@lucide/svelte/icons/list';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import Settings from '@lucide/svelte/icons/settings';
import SquareKanban from '@lucide/svelte/icons/square-kanban';
import Sun from '@lucide/svelte/icons/sun';
import Trash from '@lucide/svelte/icons/trash';
import { place } from '../app/place.svelte';
import type { Filter } from '../bindings/Filter';
import type { View } from '../bindings/View';
import { call } from '../offline/bridge';
import { live } from '../offline/live.svelte';
import { FILTERS } from '../tasks/words';
import type { Command } from './command';

/** A place that both the sidebar and the palette lead to. */
export interface Destination extends Command {
  isCurrent?: () => boolean;
  count?: () => number | undefined;
  /** Its count is of things that wait for the user. */
  isUrgent?: boolean;
}

export const isShowing = (project: string | null, filter?: Filter) =>
  place.page === 'tasks' &&
  !place.savedView &&
  live.view.view !== 'agent' &&
  live.view.project_id === project &&
  (!filter || filter === live.view.filter);

const inbox = () => live.overview.projects.find((project) => project.inbox)?.id ?? '';

const filtered = (filter: Filter, icon: Command['icon'], key: string): Destination => ({
  title: FILTERS[filter],
  icon,
  keys: [`g ${key}`],
  run: () => place.showFilter(filter),
  isCurrent: () => isShowing(null, filter),
});

/** Any other filter is a way of looking at All tasks. */
const HAVE_PLACES: Filter[] = ['today', 'needs_you', 'archived', 'deleted'];

/** The top of the sidebar. */
export const MAIN_PLACES: Destination[] = [
  { ...filtered('today', Sun, 't'), count: () => live.overview.counts.filters.today },
  {
    ...filtered('needs_you', BellDot, 'n'),
    count: () => (live.overview.counts.filters.needs_you ?? 0) + live.roster.value.approvals,
    isUrgent: true,
  },
  {
    title: 'Inbox',
    icon: Inbox,
    keys: ['g i'],
    when: inbox,
    run: () => place.showProject(inbox()),
    isCurrent: () => isShowing(inbox()),
    count: () => live.overview.counts.projects[inbox()],
  },
  {
    ...filtered('all', Layers, 'l'),
    isCurrent: () => isShowing(null) && !HAVE_PLACES.includes(live.view.filter),
  },
  {
    title: 'Agents',
    icon: Bot,
    keys: ['g a'],
    run: place.showAgents,
    isCurrent: () => place.page === 'tasks' && live.view.view === 'agent',
  },
];

export const SHELVES: Destination[] = [filtered('archived', Archive, 'e'), filtered('deleted', Trash, 'd')];

/** The foot of the sidebar. */
export const OTHER_PLACES: Destination[] = [
  {
    title: 'Web dashboard',
    icon: Globe,
    keys: ['g w'],
    when: () => live.hasServer,
    run: () => call('openWebDashboard'),
  },
  {
    title: 'Sync centre',
    icon: RefreshCw,
    keys: ['g s'],
    run: () => place.open('sync'),
    isCurrent: () => place.page === 'sync',
    count: () => live.status.failed + live.status.conflicts + live.status.unreviewed + live.status.recovered,
    isUrgent: true,
  },
  {
    title: 'Settings',
    icon: Settings,
    keys: ['mod+,'],
    whileTyping: true,
    run: () => place.open('settings'),
    isCurrent: () => place.page === 'settings',
  },
];

const layout = (view: View, title: string, icon: Command['icon'], key: string): Destination => ({
  title,
  icon,
  keys: [key],
  run: () => place.showAs(view),
  isCurrent: () => live.view.view === view,
});

export const LAYOUTS = [
  layout('list', 'List', List, '1'),
  layout('board', 'Board', SquareKanban, '2'),
  layout('timeline', 'Timeline', ChartGantt, '3'),
];
