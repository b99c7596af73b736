// What the window knows of the store, as reactive values. Components read it; the managers write it.

import type { Aged } from '../bindings/Aged';
import type { Overview } from '../bindings/Overview';
import type { Roster } from '../bindings/Roster';
import type { Settings } from '../bindings/Settings';
import type { SyncStatus } from '../bindings/SyncStatus';
import type { ViewState } from '../bindings/ViewState';

class Live {
  // These three are set by StateManager.init(), before anything is drawn.
  view = $state.raw() as ViewState;
  settings = $state.raw() as Settings;
  status = $state.raw() as SyncStatus;
  hasTasks = $state(false);
  overview = $state.raw<Overview>({
    today: '',
    counts: { filters: {}, projects: {}, categories: {}, owners: {}, statuses: [] },
    projects: [],
    views: [],
  });
  roster = $state.raw<Aged<Roster>>({ value: { agents: [], models: [], approvals: 0 }, fetchedAt: null });
  /** Goes up whenever stored data may have changed. Whatever shows such data reads again. */
  changes = $state(0);

  readonly today = $derived(this.overview.today);
  readonly online = $derived(this.status.online);
  readonly hasServer = $derived(this.status.server !== null);
  readonly projectNames = $derived(Object.fromEntries(this.overview.projects.map((p) => [p.id, p.name])));
}

export const live = new Live();

/** For a call that changes the queue, the conflicts or the backups, of which no revision tells. */
export async function changing<T>(change: Promise<T>): Promise<T> {
  const result = await change;
  live.changes++;
  return result;
}
