// All that the first paint does without. It is loaded straight after, so that no click waits for it.

export { default as Agents } from '../agents/Agents.svelte';
export { default as Board } from '../board/Board.svelte';
export { default as Help } from '../commands/Help.svelte';
export { default as Detail } from '../detail/Detail.svelte';
export { default as Picker } from '../kit/Picker.svelte';
export { default as Question } from '../kit/Question.svelte';
export { default as Composer } from '../quick-add/Composer.svelte';
export { default as FirstRun } from '../settings/FirstRun.svelte';
export { default as Settings } from '../settings/Settings.svelte';
export { default as StatusDialog } from '../sync/StatusDialog.svelte';
export { default as SyncCentre } from '../sync/SyncCentre.svelte';
export { default as Timeline } from '../timeline/Timeline.svelte';
export { default as TransferProgress } from '../transfer/TransferProgress.svelte';
