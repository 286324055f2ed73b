// Timing and its statistics, for Node and for pages.

/** The value that `fraction` of the samples do not exceed. */
export function percentile(samples, fraction) {
  const sorted = [...samples].sort((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)];
}

export const median = (samples) => percentile(samples, 0.5);

/** The median milliseconds of `await work(run)`, after one call to warm up. */
export async function medianMs(work, runs = 5) {
  const times = [];
  for (let run = 0; run <= runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}
