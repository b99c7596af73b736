<script lang="ts" module>
  /** What is drawn inside the ring. */
  const MARKS: Record<string, string> = {
    backlog: '',
    ready: '',
    in_progress: 'M8 4.5a3.5 3.5 0 0 1 0 7z',
    review: 'M8 4.5a3.5 3.5 0 1 1-3.5 3.5H8z',
    blocked: 'M5.3 8h5.4',
    failed: 'm6 6 4 4m0-4-4 4',
    completed: 'm5.3 8.2 1.9 1.9 3.5-3.9',
    archived: 'm5.3 8.2 1.9 1.9 3.5-3.9',
  };
</script>

<script lang="ts">
  const { status }: { status: string } = $props();
</script>

<svg width="16" height="16" viewBox="0 0 16 16" data-status={status} aria-hidden="true">
  <circle cx="8" cy="8" r="6.25" />
  <path d={Object.hasOwn(MARKS, status) ? MARKS[status] : 'M7.5 8h1'} />
</svg>

<style>
  svg {
    color: var(--muted);
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  [data-status='backlog'] {
    color: var(--faint);
    stroke-dasharray: 1.9 3;
  }
  [data-status='in_progress'] {
    color: var(--warning);
  }
  [data-status='review'] {
    color: var(--success);
  }
  :is([data-status='in_progress'], [data-status='review']) path {
    fill: currentColor;
    stroke: none;
  }
  [data-status='blocked'],
  [data-status='failed'] {
    color: var(--danger);
  }
  [data-status='completed'] circle {
    fill: var(--accent);
    stroke: var(--accent);
  }
  [data-status='completed'] path {
    stroke: #fff;
  }
</style>
