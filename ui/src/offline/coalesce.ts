/** Runs `job` one at a time. Any number of requests made during a run cause one more run after it. */
export function coalesce(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isWanted = false;
  const drain = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    return (running ??= drain());
  };
}
