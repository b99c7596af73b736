<script lang="ts">
  import type { Backup } from '../bindings/Backup';
  import type { BackupReason } from '../bindings/BackupReason';
  import { ask } from '../kit/overlays.svelte';
  import Section from '../kit/Section.svelte';
  import { showNotice } from '../offline/offline-ui.svelte';
  import { follow } from '../offline/query.svelte';
  import { safety } from '../offline/safety.svelte';
  import Setting from '../settings/Setting.svelte';

  const REASONS: Record<BackupReason, string> = {
    daily: 'Daily',
    manual: 'Made by you',
    upgrade: 'Before an upgrade',
    restore: 'Before a restore',
    clear: 'Before clearing',
    encryption: 'When encryption was turned on',
  };

  const backups = follow(() => {
    void safety.encryption;
    return safety.getBackups();
  });
  let isBusy = $state(false);

  const when = ({ made }: Backup) =>
    new Date(made).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

  async function busy(work: Promise<unknown>, outcome: string) {
    isBusy = true;
    await work.finally(() => (isBusy = false));
    showNotice(outcome, 'success');
  }

  function restore(backup: Backup) {
    ask({
      title: `Go back to ${when(backup)}?`,
      body: 'What you have now is backed up first, and unsent changes wait in the Sync centre. The server is not changed: the next sync brings its tasks as they are today.',
      answers: [
        { label: 'Restore', run: () => busy(safety.restoreBackup(backup.name), 'The backup is restored.') },
      ],
    });
  }
</script>

<Section title="Backups">
  {#snippet actions()}
    <button class="quiet" disabled={isBusy} onclick={() => busy(safety.backUp(), 'Backed up.')}>
      Back up now
    </button>
  {/snippet}
  {#each backups.value ?? [] as backup (backup.name)}
    <Setting title={when(backup)} text="{REASONS[backup.reason]} · {(backup.bytes / 1e6).toFixed(1)} MB">
      <button class="button" disabled={isBusy} onclick={() => restore(backup)}>Restore</button>
    </Setting>
  {:else}
    <p class="muted">None yet. One is made each day, once you have tasks.</p>
  {/each}
</Section>
