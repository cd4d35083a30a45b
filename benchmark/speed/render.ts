import prettyBytes from 'pretty-bytes';
import { plural } from '../../src/render/text.ts';
import type { Table } from '../harness/table.ts';
import type { SpeedResult } from './run.ts';
import type { Judged, Row } from './targets.ts';

const HEADING = ['Case', 'Size', 'Median', 'Peak memory', 'Against', 'Growth', 'Targets'];

export function speedTable(result: SpeedResult): Table {
  const { system, runs, commit, seed, sandbox, gate_version, reasons } = result;
  const input = commit ? `a clone at ${commit.slice(0, 12)}` : `seed ${seed}`;
  const method =
    `agy-gate ${gate_version}, ${input}, sandbox ${sandbox} for jobs, medians of ${plural(runs, 'alternating run')}. ` +
    `${plural(system.cores, 'core')} of ${system.cpu}, ${system.platform}, Node ${system.node}, git ${system.git}, ` +
    `load ${system.load.toFixed(1)} at the start.`;
  return {
    rows: [HEADING, ...result.rows.map(cells)],
    notes: [method, ...reasons.map(({ message }) => `No figure for ${message}`)],
  };
}

function cells(row: Row): string[] {
  const { timing, growth } = row;
  const memory = growth?.memory ? `, memory ${times(growth.memory)}` : '';
  return [
    row.case,
    plural(row.size, row.unit),
    `${milliseconds(timing.median_ms)} ± ${Math.round(timing.spread_ms)}`,
    timing.peak_bytes === null ? '' : prettyBytes(timing.peak_bytes),
    against(row),
    growth ? `time ${times(growth.time)}${memory}` : '',
    row.targets.map(ruling).join('; '),
  ];
}

function against({ timing, rivals }: Row): string {
  return Object.entries(rivals)
    .map(([name, { median_ms, speedup }]) => {
      const gap = timing.median_ms - median_ms;
      const difference = `${milliseconds(Math.abs(gap))} ${gap < 0 ? 'less' : 'more'}`;
      const ratio = speedup >= 1 ? `${times(speedup)} faster` : `${times(1 / speedup)} slower`;
      return `${name} ${milliseconds(median_ms)}: ${name === 'bare Node' ? difference : ratio}`;
    })
    .join('; ');
}

function ruling({ target, met }: Judged): string {
  return `${target}: ${met === null ? 'not measured' : met ? 'met' : 'MISSED'}`;
}

function milliseconds(ms: number): string {
  return `${Math.round(ms).toLocaleString('en')} ms`;
}

function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}
