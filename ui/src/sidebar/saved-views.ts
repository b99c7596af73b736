import type { SavedView } from '../bindings/SavedView';
import { askName, pick, type Anchor } from '../kit/overlays.svelte';
import { StateManager } from '../offline/state-manager';
import { offerUndo } from '../tasks/actions';
import { quoted } from '../tasks/words';

export function saveView() {
  askName('Save this view', '', 'Save', async (name) => {
    const { id } = await StateManager.addSavedView(name);
    StateManager.updateState({ activeSavedViewId: id });
  });
}

export function showViewMenu({ id, name }: SavedView, anchor: Anchor) {
  const undoably = (did: string, change: (id: string) => Promise<unknown>) => async () => {
    await change(id);
    offerUndo(`${did} the view ${quoted(name)}`);
  };
  const choices = [
    {
      label: 'Rename',
      run: () => askName('Rename view', name, 'Rename', (name) => StateManager.renameSavedView(id, name)),
    },
    { label: 'Update to what is shown', run: undoably('Updated', StateManager.updateSavedView) },
    { label: 'Delete', run: undoably('Deleted', StateManager.removeSavedView) },
  ];
  pick({ label: 'View actions', anchor, choices });
}
