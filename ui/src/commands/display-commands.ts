import ArrowDownWideNarrow from '@lucide/svelte/icons/arrow-down-wide-narrow';
import BookmarkPlus from '@lucide/svelte/icons/bookmark-plus';
import Group from '@lucide/svelte/icons/group';
import ListFilter from '@lucide/svelte/icons/list-filter';
import Tag from '@lucide/svelte/icons/tag';
import { place } from '../app/place.svelte';
import type { Grouping } from '../bindings/Grouping';
import { choicesOf, pick, type Anchor } from '../kit/overlays.svelte';
import { live } from '../offline/live.svelte';
import { StateManager } from '../offline/state-manager';
import { saveView } from '../sidebar/saved-views';
import { FILTERS, GROUPINGS, SORTS } from '../tasks/words';
import type { Command } from './command';

const { updateState } = StateManager;
const showsTasks = () => place.page === 'tasks';

/** Grouped by due date, the days of the week ahead belong in their order. */
const group = (grouping: Grouping) => updateState({ grouping, ...(grouping === 'due' && { sort: 'due' }) });

function pickCategory(anchor?: Anchor) {
  const choices = ['all', ...Object.keys(live.overview.counts.categories).sort()].map((categoryFilter) => ({
    label: categoryFilter === 'all' ? 'Any label' : categoryFilter,
    checked: categoryFilter === live.view.categoryFilter,
    run: () => updateState({ categoryFilter }),
  }));
  pick({ label: 'Filter by label', anchor, choices });
}

/** The controls above the tasks. */
export const DISPLAY = {
  filter: {
    title: 'Filter',
    icon: ListFilter,
    keys: ['f'],
    when: showsTasks,
    run: (anchor) =>
      pick({
        label: 'Show',
        anchor,
        choices: choicesOf(FILTERS, live.view.filter, (filter) => updateState({ filter })),
      }),
  },
  category: { title: 'Filter by label', icon: Tag, keys: ['shift+l'], when: showsTasks, run: pickCategory },
  sort: {
    title: 'Sort',
    icon: ArrowDownWideNarrow,
    keys: ['shift+s'],
    when: () => showsTasks() && live.view.view !== 'timeline',
    run: (anchor) =>
      pick({
        label: 'Sort by',
        anchor,
        choices: choicesOf(SORTS, live.view.sort, (sort) => updateState({ sort })),
      }),
  },
  grouping: {
    title: 'Group',
    icon: Group,
    keys: ['shift+g'],
    when: () => showsTasks() && live.view.view === 'list',
    run: (anchor) =>
      pick({
        label: 'Group',
        anchor,
        choices: choicesOf(GROUPINGS, live.view.grouping, group),
      }),
  },
  save: { title: 'Save view', icon: BookmarkPlus, when: showsTasks, run: saveView },
} satisfies Record<string, Command>;
