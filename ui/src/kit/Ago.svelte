<!-- @component A moment as "3 minutes ago" or "in 8 seconds", kept current. -->
<script lang="ts" module>
  import { createSubscriber } from 'svelte/reactivity';

  const UNITS = [
    ['day', 86_400],
    ['hour', 3_600],
    ['minute', 60],
  ] as const;
  const format = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
  const everySecond = createSubscriber((update) => {
    const timer = setInterval(update, 1_000);
    return () => clearInterval(timer);
  });

  function fromNow(moment: Date) {
    everySecond();
    const seconds = (moment.getTime() - Date.now()) / 1_000;
    const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
    if (unit) return format.format(Math.trunc(seconds / unit[1]), unit[0]);
    return seconds > 0 ? format.format(Math.ceil(seconds), 'second') : 'just now';
  }
</script>

<script lang="ts">
  const { at }: { at: string | number } = $props();
  const moment = $derived(new Date(at));
</script>

<time title={moment.toLocaleString()}>{fromNow(moment)}</time>
