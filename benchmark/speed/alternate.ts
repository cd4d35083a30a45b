import pLimit from 'p-limit';
import { Bench } from 'tinybench';
import { messageOf } from '../../base/outcome.ts';
import type { Trial } from './case.ts';

export interface Timing {
  median_ms: number;
  /** The median absolute deviation. */
  spread_ms: number;
  samples_ms: number[];
  /** The highest of the timed runs. */
  peak_bytes: number | null;
}

/**
 * Times each trial `runs` times after one warm-up. tinybench starts them side by side and a queue lets one run at
 * a time, so they take turns, and a drift in the machine's speed falls on all alike. One wrong run voids them all.
 */
export async function alternate(trials: Record<string, Trial>, runs: number): Promise<Record<string, Timing>> {
  const bench = new Bench({ concurrency: 'bench', iterations: runs, time: 0, warmup: false, retainSamples: true });
  const inTurn = pLimit(1);
  const peaks = new Map<string, number>();
  let failure: Error | undefined;
  const attempt = async (name: string, trial: Trial) => {
    if (failure) throw failure;
    return trial().catch((error) => {
      failure = new Error(`${name}: ${messageOf(error)}`);
      throw failure;
    });
  };

  for (const [name, trial] of Object.entries(trials)) {
    await attempt(name, trial);
    bench.add(name, async () => {
      const { ms, bytes } = await inTurn(attempt, name, trial);
      if (bytes) peaks.set(name, Math.max(bytes, peaks.get(name) ?? 0));
      return { overriddenDuration: ms };
    });
  }
  const timings = (await bench.run()).map(({ name, result }): [string, Timing] => {
    if (result.state !== 'completed') throw failure ?? new Error(`${name} ended as ${result.state}.`);
    const { p50, mad, samples = [] } = result.latency;
    return [name, { median_ms: p50, spread_ms: mad, samples_ms: [...samples], peak_bytes: peaks.get(name) ?? null }];
  });
  return Object.fromEntries(timings);
}
