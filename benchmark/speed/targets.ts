import type { Timing } from './alternate.ts';
import type { Target } from './case.ts';

export interface Measured {
  case: string;
  size: number;
  unit: string;
  timing: Timing;
  /** `speedup` is the rival's median over ours. */
  rivals: Record<string, Timing & { speedup: number }>;
}

export interface Judged {
  target: string;
  /** Null where what it needs was not measured. */
  met: boolean | null;
}

export interface Row extends Measured {
  /** Against the same case at its usual size. */
  growth?: { input: number; time: number; memory: number | null };
  targets: Judged[];
}

export function judge(measured: Measured, targets: Target[], usual?: Measured): Row {
  const judged = targets.filter(({ size }) => size === measured.size).map((target) => judgeTarget(measured, target));
  if (!usual) return { ...measured, targets: judged };
  const [now, before] = [measured.timing, usual.timing];
  const input = measured.size / usual.size;
  const time = now.median_ms / before.median_ms;
  const memory = now.peak_bytes && before.peak_bytes && now.peak_bytes / before.peak_bytes;
  const met = time > input ? false : memory === null ? null : memory <= input;
  return { ...measured, growth: { input, time, memory }, targets: [...judged, { target: 'linear', met }] };
}

function judgeTarget({ timing, rivals }: Measured, target: Target): Judged {
  if ('underMegabytes' in target) {
    const met = timing.peak_bytes === null ? null : timing.peak_bytes < target.underMegabytes * 1e6;
    return { target: `under ${target.underMegabytes} MB`, met };
  }
  if ('underMs' in target)
    return { target: `under ${target.underMs.toLocaleString('en')} ms`, met: timing.median_ms < target.underMs };
  const rival = rivals[target.rival];
  if ('withinTimes' in target) {
    const met = rival ? timing.median_ms <= target.withinTimes * rival.median_ms : null;
    return { target: `within ${target.withinTimes}× ${target.rival}`, met };
  }
  if ('timesFaster' in target) {
    return {
      target: `${target.timesFaster}× ${target.rival}`,
      met: rival ? rival.speedup >= target.timesFaster : null,
    };
  }
  const met = rival ? timing.median_ms - rival.median_ms <= target.withinMs : null;
  return { target: `within ${target.withinMs} ms`, met };
}
