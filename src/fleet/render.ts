import { Exit } from '../../base/outcome.ts';
import { colour } from '../render/colour.ts';
import { headline, painted, section } from '../render/layout.ts';
import { reasonLines, withoutHolds } from '../render/reasons.ts';
import { capped, oneLine, plural } from '../render/text.ts';
import { type FleetPlan, isEdit } from './plan.ts';
import type { FleetResult, LaneResult } from './result.ts';

const LANES_SHOWN = 60;
const DETAILS_SHOWN = 5;

export function renderFleet(result: FleetResult): string {
  const { fleet, verdict, exit, reasons, jobs, combined, exported } = result;
  const passed = jobs.filter((lane) => lane.exit === Exit.passed);
  const skipped = jobs.filter((lane) => lane.skipped).length;
  const tokens = jobs.reduce((sum, lane) => sum + (lane.skipped ? 0 : lane.tokens), 0);
  const tally = `${passed.length} of ${plural(jobs.length, 'lane')} passed${skipped ? ` (${skipped} earlier)` : ''}, ${plural(tokens, 'token')}`;
  const others = jobs.filter((lane) => lane.exit !== Exit.passed);
  const unexplained = others.length === 0 && !combined?.exit;
  return [
    `${headline(verdict, exit)}  ${fleet}  ${colour.dim(jobs.length > 0 ? tally : 'no lane was run')}`,
    ...section('Why', unexplained || exit === Exit.internal ? reasonLines(reasons) : []),
    ...section('Lanes', capped([...others, ...passed].map(laneLines), LANES_SHOWN)),
    ...section('Combined', combined ? [laneLines({ ...combined, id: plural(combined.lanes.length, 'lane') })] : []),
    ...section('Exported', exported ? [oneLine(exported)] : []),
    ...section('Next', nextSteps(result)),
  ].join('\n');
}

function laneLines(lane: LaneResult): string {
  const { id, job, verdict, exit, skipped, evidence = [], holds = [], notes = [] } = lane;
  const remarks = [job, exit !== Exit.passed && `exit ${exit}`, skipped && 'passed earlier'].filter(Boolean).join(', ');
  const details = [
    evidence,
    reasonLines(withoutHolds(lane)),
    reasonLines(holds).map((line) => `Held: ${line}`),
    notes.map((note) => colour.dim(`Note: ${oneLine(note)}`)),
  ].flatMap((lines) => capped(lines, DETAILS_SHOWN).map((line) => line.replace(/^/gm, ' '.repeat(12))));
  const heading = `${painted(verdict, verdict.padEnd(8))}  ${oneLine(id)}  ${colour.dim(remarks)}`.trimEnd();
  return [heading, ...details].join('\n');
}

function nextSteps({ fleet, jobs, combined }: FleetResult): string[] {
  if (!jobs.some(({ job }) => job)) return [];
  const steps = [`report ${fleet} --html report.html`];
  const failing = jobs.find(({ job, exit }) => job && exit !== Exit.passed);
  if (failing) steps.push(`result ${failing.job}`);
  const verbs = combined?.exit === Exit.passed ? ['diff', 'apply', 'land'] : ['diff', 'result'];
  if (combined?.job) steps.push(...verbs.map((verb) => `${verb} ${combined.job}`));
  const passing = jobs.find(({ job, exit, branch }) => job && branch && exit === Exit.passed);
  if (passing && combined?.exit !== Exit.passed) steps.push(`apply ${passing.job}`);
  return [...steps, `discard ${fleet}`].map((step) => `agy-gate ${step}`);
}

/** What `--dry-run` shows. */
export function describeLanes({
  lanes,
}: FleetPlan): { id: string; mode: string; title: string; only?: string[]; verify?: string[] }[] {
  return lanes.map(({ id, mode, plan }) => ({
    id,
    mode,
    title: plan.title,
    ...(isEdit(plan) && { only: plan.policy.only, verify: plan.policy.verify }),
  }));
}
