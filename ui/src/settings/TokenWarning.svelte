<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { live } from '../offline/live.svelte';
  import { TOKEN_IN_MEMORY } from './token';
</script>

{#if live.status.token === 'memory'}<p class="callout"><KeyRound size={16} />{TOKEN_IN_MEMORY}</p>{/if}
