<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import X from '@lucide/svelte/icons/x';
  import { OfflineUIManager, type Notice } from '../offline/offline-ui.svelte';
  import { selection } from '../tasks/selection.svelte';

  function act({ id, action }: Notice) {
    OfflineUIManager.dismiss(id);
    void action?.run();
  }
</script>

<div id="notices" class={{ raised: selection.checked.size > 0 }} role="status">
  {#each OfflineUIManager.notices as notice (notice.id)}
    <div class="floating actions" data-kind={notice.kind}>
      {#if notice.kind === 'error'}<span class="glyph problem"><CircleAlert size={16} /></span>{/if}
      <span class="grow prose">{notice.message}</span>
      {#if notice.action}<button class="quiet" onclick={() => act(notice)}>{notice.action.label}</button>{/if}
      <button class="icon" aria-label="Dismiss notice" onclick={() => OfflineUIManager.dismiss(notice.id)}>
        <X size={14} />
      </button>
    </div>
  {/each}
</div>

<style>
  #notices {
    position: fixed;
    z-index: 10;
    inset: auto 0 46px;
    display: grid;
    justify-items: center;
    gap: 6px;
    pointer-events: none;
  }
  #notices.raised {
    bottom: 96px;
  }
  .floating {
    max-width: 560px;
    padding: 6px 6px 6px 14px;
    pointer-events: auto;
  }
  .quiet {
    margin-right: -6px;
    color: var(--accent-text);
    font-weight: 600;
  }
</style>
