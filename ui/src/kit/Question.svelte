<script lang="ts">
  import { untrack } from 'svelte';
  import { messageOf } from '../offline/bridge';
  import Dialog from './Dialog.svelte';
  import { overlays, type Question } from './overlays.svelte';

  const props: { question: Question } = $props();
  const question = untrack(() => props.question);
  let text = $state(question.input?.value ?? '');
  let error = $state('');
  let isBusy = false;

  function close() {
    if (overlays.question === question) overlays.question = undefined;
  }

  async function answer(event: SubmitEvent) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await question.answers.at(Number(event.submitter?.dataset.answer ?? -1))?.run(text);
      close();
    } catch (refusal) {
      error = messageOf(refusal);
    }
    isBusy = false;
  }
</script>

<Dialog title={question.title} onclose={close}>
  <form class="stack" onsubmit={answer}>
    {#if question.body}<p class="muted prose">{question.body}</p>{/if}
    {#if question.input}
      <input
        class="field"
        dir="auto"
        aria-label={question.input.label}
        placeholder={question.input.label}
        bind:value={text}
        onfocus={(event) => event.currentTarget.select()}
      />
    {/if}
    {#if error}<p class="problem" role="alert">{error}</p>{/if}
    <div class="actions end">
      <button type="button" class="button" onclick={close}>{question.dismiss ?? 'Cancel'}</button>
      {#each question.answers as { label }, n (label)}
        <button class={['button', { primary: n === question.answers.length - 1 }]} data-answer={n}>
          {label}
        </button>
      {/each}
    </div>
  </form>
</Dialog>
