import { availableParallelism, cpus, loadavg } from 'node:os';
import { inTemporaryFolder, removeTree } from '../../base/files.ts';
import { Exit, messageOf, type Outcome, type Reason } from '../../base/outcome.ts';
import { VERSION } from '../../base/package.ts';
import { plural } from '../../src/render/text.ts';
import { Machine } from '../harness/machine.ts';
import { type RealRepository, Shelf } from '../repositories/shelf.ts';
import { alternate, type Timing } from './alternate.ts';
import type { Case, Stage } from './case.ts';
import { judge, type Measured, type Row } from './targets.ts';
import { runExpecting } from './trials.ts';

export interface SpeedRequest {
  cases: Case[];
  runs: number;
  seed: number;
  sandbox: 'on' | 'off';
  size?: number;
  peer?: string;
  real?: RealRepository;
  keep?: string;
  signal?: AbortSignal;
  onStart?: (label: string) => void;
}

export interface SpeedResult extends Outcome, Pick<SpeedRequest, 'runs' | 'seed' | 'sandbox'> {
  kind: 'agy-gate-speed';
  version: 1;
  gate_version: string;
  /** Of the real repository, if one was given. */
  commit: string | null;
  system: { cpu: string; cores: number; platform: string; node: string; git: string; load: number };
  rows: Row[];
}

/** A case with a wrong run gets a reason and no figure, and the others go on. */
export function runSpeed(request: SpeedRequest): Promise<SpeedResult> {
  const { runs, seed, sandbox, peer, real, signal } = request;
  return inTemporaryFolder(async (scratch) => {
    const system = await describeSystem(new Machine(scratch, signal));
    const shelf = new Shelf(request.keep ?? scratch, seed);
    const [rows, reasons]: [Row[], Reason[]] = [[], []];
    for (const each of request.cases) {
      for (const size of sizesOf(each, request)) {
        const label = `${each.name}, ${plural(size, each.unit)}`;
        request.onStart?.(label);
        const machine = new Machine(scratch, signal);
        try {
          const measured = await measure(each, { size, source: real ?? size, shelf, machine, sandbox, peer }, runs);
          const usual = rows.find((row) => row.case === each.name);
          rows.push(judge(measured, real ? [] : (each.targets ?? []), usual));
        } catch (error) {
          signal?.throwIfAborted();
          reasons.push({ code: 'wrong_run', message: `${label}: ${messageOf(error)}` });
        } finally {
          removeTree(machine.folder);
        }
      }
    }
    const outcome = { exit: reasons.length > 0 ? Exit.inconclusive : Exit.passed, reasons };
    const terms = { gate_version: VERSION, runs, seed, sandbox, commit: real?.commit ?? null };
    return { kind: 'agy-gate-speed', version: 1, ...outcome, ...terms, system, rows };
  });
}

function sizesOf({ sizes, isFixed }: Case, { real, size }: SpeedRequest): number[] {
  const chosen = isFixed ? undefined : (real?.files ?? size);
  return chosen === undefined ? sizes.filter((each) => each !== undefined) : [chosen];
}

async function measure({ name, unit, prepare }: Case, stage: Stage, runs: number): Promise<Measured> {
  const { 'agy-gate': ours, ...others } = await alternate(await prepare(stage), runs);
  const timing = ours as Timing;
  const rivals = Object.entries(others).map(([rival, theirs]) => [
    rival,
    { ...theirs, speedup: theirs.median_ms / timing.median_ms },
  ]);
  return { case: name, size: stage.size, unit, timing, rivals: Object.fromEntries(rivals) };
}

async function describeSystem(machine: Machine): Promise<SpeedResult['system']> {
  return {
    cpu: cpus()[0]?.model.trim() ?? 'an unknown processor',
    cores: availableParallelism(),
    platform: process.platform,
    node: process.versions.node,
    git: (await runExpecting(machine, ['git', '--version'])).stdout.replace('git version', '').trim(),
    load: loadavg()[0] ?? 0,
  };
}
