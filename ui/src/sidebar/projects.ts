import { place } from '../app/place.svelte';
import type { ProjectNode } from '../bindings/ProjectNode';
import { askName, pick, type Anchor } from '../kit/overlays.svelte';
import { live } from '../offline/live.svelte';
import { StateManager } from '../offline/state-manager';
import { offerUndo } from '../tasks/actions';
import { quoted } from '../tasks/words';

const { editProject } = StateManager;

export function addProject(parent: string | null) {
  askName('New project', '', 'Create', async (name) =>
    place.showProject((await editProject({ action: 'add', name, parent })).id),
  );
}

function move(id: string, anchor: Anchor) {
  const parents = live.overview.projects.filter(
    (other) => other.id !== id && !other.archived && !other.inbox,
  );
  const choices = [{ id: null, name: 'Top level' }, ...parents].map((parent) => ({
    label: parent.name,
    run: () => editProject({ action: 'move', id, parent: parent.id }),
  }));
  pick({ label: 'Move into', anchor, choices });
}

export function showProjectMenu({ id, name, archived }: ProjectNode, anchor: Anchor) {
  async function shelve() {
    await editProject({ action: archived ? 'restore' : 'archive', id });
    if (!archived && live.view.project_id === id) place.showFilter('all');
    offerUndo(`${archived ? 'Restored' : 'Archived'} ${quoted(name)}`);
  }
  const choices = [
    {
      label: 'Rename',
      run: () =>
        askName('Rename project', name, 'Rename', (name) => editProject({ action: 'rename', id, name })),
    },
    { label: 'New project inside', run: () => addProject(id) },
    { label: 'Move into', run: () => move(id, anchor) },
    { label: archived ? 'Restore' : 'Archive', run: shelve },
  ];
  pick({ label: 'Project actions', anchor, choices });
}
