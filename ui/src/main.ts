import './styles/index.css';
import { mount } from 'svelte';
import App from './app/App.svelte';
import { followShell } from './app/lifecycle';
import { place } from './app/place.svelte';
import { messageOf } from './offline/bridge';
import { exposeGlobals } from './offline/globals';
import { OfflineUIManager } from './offline/offline-ui.svelte';
import { StateManager } from './offline/state-manager';
import { startSafety, whenUnlocked } from './safety/start';

exposeGlobals();
// An action that has nothing better to do with a refusal lets it come here, so that none goes unseen.
addEventListener('unhandledrejection', ({ reason }) => OfflineUIManager.showFailure(reason));

try {
  await whenUnlocked();
  await StateManager.init();
  OfflineUIManager.init(() => place.open('sync'));
  mount(App, { target: document.body });
  void followShell();
  startSafety();
} catch (error) {
  document.body.className = 'fatal';
  document.body.textContent = `Clawtray could not read its data. ${messageOf(error)}`;
}
