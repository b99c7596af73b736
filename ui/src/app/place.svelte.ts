// Where the user is in the window, and how they get elsewhere.

import { tick } from 'svelte';
import type { Filter } from '../bindings/Filter';
import type { Query } from '../bindings/Query';
import type { View } from '../bindings/View';
import type { ViewState } from '../bindings/ViewState';
import type { Fields } from '../offline/bridge';
import { live } from '../offline/live.svelte';
import { StateManager } from '../offline/state-manager';
import { EVERY_TASK } from '../tasks/query';
import { selection } from '../tasks/selection.svelte';
import { FILTERS } from '../tasks/words';

export type Page = 'tasks' | 'sync' | 'settings';

class Place {
  page = $state<Page>('tasks');
  isAdding = $state(false);
  isHelpOpen = $state(false);
  /** Whoever hides completed tasks in one project wants them hidden in the next. */
  #projectFilter: Filter = 'all';

  readonly query: Query = $derived({
    ...EVERY_TASK,
    filter: live.view.filter,
    search: live.view.search,
    sort: live.view.sort,
    category: live.view.categoryFilter === 'all' ? null : live.view.categoryFilter,
    project: live.view.project_id,
  });

  readonly savedView = $derived(live.overview.views.find(({ id }) => id === live.view.activeSavedViewId));

  readonly title = $derived.by(() => {
    const { view, project_id, filter } = live.view;
    if (this.savedView) return this.savedView.name;
    if (view === 'agent') return 'Agents';
    return project_id ? (live.projectNames[project_id] ?? 'Project') : FILTERS[filter];
  });

  /** The fields that make a task added here show up here. */
  readonly defaults: Fields = $derived.by(() => {
    const { view, filter, agentViewAgent } = live.view;
    const { project, category } = this.query;
    const owner = view === 'agent' ? agentViewAgent : filter === 'my_tasks' && live.settings.myName;
    return {
      ...(project && { project_id: project }),
      ...(category && { category }),
      ...(owner && { owner }),
      ...(filter === 'today' && { due_date: live.today }),
    };
  });

  open(page: Page) {
    this.page = page;
    selection.clear();
    void this.#focusTasks();
  }

  showFilter = (filter: Filter) => this.#show({ filter });
  showProject = (project_id: string) => this.#show({ project_id });
  showAgents = () => this.#show({ view: 'agent' });

  showAs(view: View) {
    this.page = 'tasks';
    StateManager.updateState({ view });
    void this.#focusTasks();
  }

  async showSavedView(id: string) {
    await StateManager.applySavedView(id);
    this.open('tasks');
  }

  showTask(id: string) {
    this.page = 'tasks';
    selection.opened = id;
    selection.reveal(id);
  }

  startAdding() {
    this.page = 'tasks';
    this.isAdding = true;
    document.querySelector<HTMLElement>('#quickAdd')?.focus();
  }

  async #focusTasks() {
    await tick();
    selection.rows?.screen?.focus();
  }

  #show(changes: Partial<ViewState>) {
    if (live.view.project_id) this.#projectFilter = live.view.filter === 'pending' ? 'pending' : 'all';
    this.open('tasks');
    StateManager.updateState({
      filter: changes.project_id ? this.#projectFilter : 'all',
      search: '',
      categoryFilter: 'all',
      project_id: null,
      activeSavedViewId: null,
      view: live.view.view === 'agent' ? 'list' : live.view.view,
      ...changes,
    });
  }
}

export const place = new Place();
