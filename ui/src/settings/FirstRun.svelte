<script lang="ts">
  import icon from '../../../icons/icon.svg';
  import ConnectForm from './ConnectForm.svelte';

  const { onlocal }: { onlocal: () => void } = $props();
</script>

<main id="firstRun" {@attach (screen) => screen.querySelector('input')?.focus()}>
  <div class="stack">
    <img src={icon} alt="" width="56" height="56" />
    <h1>Welcome to Clawtray</h1>
    <p class="muted">
      Your OpenClaw tasks, on this computer. Keep working when the server is away, and everything syncs when
      it is back.
    </p>
    <div class="card"><ConnectForm /></div>
    <button id="workLocally" class="quiet" onclick={onlocal}>Work locally, and connect later</button>
  </div>
</main>

<style>
  main {
    display: grid;
    height: 100%;
    padding: 20px;
    overflow-y: auto;
    --connect-button: stretch;
  }
  .stack {
    width: 380px;
    margin: auto;
  }
  img,
  h1,
  p,
  button {
    justify-self: center;
    text-align: center;
  }
  h1 {
    font-size: 22px;
  }
  .card {
    margin-top: 10px;
    padding: 6px 2px;
  }
</style>
