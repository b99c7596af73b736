<script lang="ts">
  import Section from '../kit/Section.svelte';
  import Setting from '../settings/Setting.svelte';
  import { exportTasks, importTasks } from './transfer.svelte';
</script>

<Section title="Import and export">
  <Setting
    title="Import tasks"
    text="JSON or CSV, from Clawtray, the web dashboard or a spreadsheet. You can undo it."
  >
    <button class="button" onclick={() => importTasks()}>Choose a file…</button>
  </Setting>
  <Setting title="Export every task" text="JSON keeps everything. CSV suits a spreadsheet.">
    <button class="button" onclick={() => exportTasks('json')}>JSON…</button>
    <button class="button" onclick={() => exportTasks('csv')}>CSV…</button>
  </Setting>
</Section>
