import { parse, resolve } from 'node:path';
import { Mode } from '../../base/git/change.ts';
import { diffTrees, listTree } from '../../base/git/objects.ts';
import { type Commit, openRepository, type Repository, requireRoot } from '../../base/git/repository.ts';
import { Exit, Failure, usageError } from '../../base/outcome.ts';
import { loadConfig, parseRequest } from '../config/load.ts';
import { toList } from '../config/schema.ts';
import { planBase } from '../edit/base.ts';
import { type EditPlan, planEdit, type SharedBase } from '../edit/plan.ts';
import type { EditRequest } from '../edit/request.ts';
import { planWorker } from '../job/worker-plan.ts';
import { planExplore, planReview } from '../review/plan.ts';
import { captureWorkingTree } from '../workspace/working-tree.ts';
import { importLanes } from './import.ts';
import type { Lane } from './lane.ts';
import { type LaneRequest, lanesOf } from './lanes.ts';
import { overlapNotes } from './overlap.ts';
import { PathIndex } from './path-index.ts';
import { COMBINED, type Fleet, type FleetOptions, FleetOptionsSchema, type LaneMode, MOST_LANES } from './schema.ts';
import { parseShard, type Shard, shareOf } from './shard.ts';
import { type Problem, readFleet, refuse } from './source.ts';

/** Everything that a fleet will do, as plain data. */
export interface FleetPlan {
  name: string;
  repo: string;
  common_dir: string;
  base: Commit;
  lanes: Lane[];
  concurrency: number;
  combine: boolean;
  fresh: boolean;
  shard: Shard;
  export?: string;
  notes: string[];
}

/** Imported work meets no model, so there is none to look up. */
const NO_MODEL = { model: undefined, effort: undefined, fallback_model: undefined };

type Placed = LaneRequest & { path: PropertyKey[] };

/** Validates a whole fleet, given as a file's path or as data, and fixes every lane's terms. No job starts. */
export async function planFleet(source: string | Fleet, given: FleetOptions = {}): Promise<FleetPlan> {
  const options = parseRequest(FleetOptionsSchema, given);
  const {
    repo,
    base: _base,
    concurrency: raised,
    combine,
    fresh,
    shard: _shard,
    export: exportTo,
    from,
    ...flags
  } = options;
  requireCompatible(options);
  const shard = parseShard(options.shard);
  const fleet = await readFleet(source);
  const repository = await openRepository(requireRoot(repo));
  const notes: string[] = [];
  const baseName = options.base ?? fleet.base;
  const base = await fleetBase(repository, baseName, (exportTo ?? from) !== undefined, notes);
  const files = await filesOf(repository, base);

  const problems: Problem[] = [];
  const overrides = from ? { ...flags, ...NO_MODEL } : flags;
  const planned = await planLanes(
    expand(fleet, new PathIndex(files), problems),
    { repository, base },
    overrides,
    problems,
  );
  if (problems.length > 0)
    await refuse(
      source,
      problems.sort((a, b) => Number(a.path[1]) - Number(b.path[1])),
    );
  notes.push(
    ...overlapNotes(
      planned.flatMap(({ id, plan }) => (isEdit(plan) ? { id, only: plan.policy.only } : [])),
      files,
    ),
  );
  const lanes = from ? await importLanes(planned, from, { repository, base }, notes) : shareOf(planned, shard);

  const limit = raised ?? (await agyLimit());
  for (const { plan } of lanes) plan.worker.concurrency = Math.max(plan.worker.concurrency, limit);
  if (raised === undefined && (fleet.concurrency ?? 0) > limit)
    notes.push(`Your limit is ${limit} agy runs at once. Pass --concurrency ${fleet.concurrency} to raise it.`);
  return {
    name: fleet.name ?? (typeof source === 'string' ? parse(source).name : 'fleet'),
    repo: repository.root,
    common_dir: repository.commonDir,
    base,
    lanes,
    concurrency: raised ?? Math.min(limit, fleet.concurrency ?? limit),
    combine: from !== undefined || (combine ?? (options.shard === undefined && fleet.combine === true)),
    fresh: fresh ?? false,
    shard,
    export: exportTo === undefined ? undefined : resolve(exportTo),
    notes,
  };
}

export function isEdit(plan: Lane['plan']): plan is EditPlan {
  return plan.kind === 'edit';
}

function requireCompatible({ shard, combine, from, export: exportTo }: FleetOptions): void {
  if (shard !== undefined && (combine || from))
    throw usageError('conflicting_options', 'A shard is not the whole. --export each, then combine them with --from.');
  if (from && exportTo !== undefined) throw usageError('conflicting_options', 'Give --export or --from, not both.');
}

async function agyLimit(): Promise<number> {
  const { concurrency } = await loadConfig();
  return (await planWorker({}, { concurrency }, { mode: 'edit', subject: '' })).concurrency;
}

/** Work that travels between clones needs a base that each of them has. */
async function fleetBase(
  repository: Repository,
  name: string | undefined,
  travels: boolean,
  notes: string[],
): Promise<Commit> {
  if (!travels || name !== undefined) return planBase(repository, name, notes);
  const head = await planBase(repository, 'HEAD', notes);
  const changes = await diffTrees(repository.git, head.tree, (await captureWorkingTree(repository)).tree);
  if (changes.some(({ before }) => before))
    notes.push('The base is HEAD, without your uncommitted changes, because other clones must have it too.');
  return head;
}

async function filesOf({ git }: Repository, base: Commit): Promise<string[]> {
  const entries = await listTree(git, base.tree);
  return entries.flatMap(({ path, mode }) => (mode === Mode.file || mode === Mode.executable ? path : []));
}

function expand(fleet: Fleet, files: PathIndex, problems: Problem[]): Placed[] {
  const lanes = new Map<string, Placed>();
  for (const [at, entry] of (fleet.jobs ?? [{ id: 'each' }]).entries()) {
    const path = fleet.jobs ? ['jobs', at] : ['each'];
    try {
      for (const lane of lanesOf(fleet, entry, String(entry.id ?? at + 1), files)) {
        if (lanes.has(lane.id) || lane.id === COMBINED)
          throw usageError('duplicate_id', `Another lane is called "${lane.id}".`);
        lanes.set(lane.id, { ...lane, path });
      }
    } catch (error) {
      record(problems, path, error);
    }
    if (lanes.size > MOST_LANES)
      throw usageError('too_many_lanes', `A fleet has at most ${MOST_LANES} lanes. Split it.`);
  }
  return [...lanes.values()];
}

async function planLanes(
  requests: Placed[],
  shared: SharedBase,
  flags: FleetOptions,
  problems: Problem[],
): Promise<Lane[]> {
  const lanes: Lane[] = [];
  for (const { id, mode, request, path } of requests) {
    try {
      lanes.push({ id, mode, plan: await planLane(mode, request, shared, flags) });
    } catch (error) {
      record(problems, path, error);
    }
  }
  return lanes;
}

async function planLane(
  mode: LaneMode,
  request: Record<string, unknown>,
  shared: SharedBase,
  { network, ...worker }: FleetOptions,
): Promise<Lane['plan']> {
  const common = { ...request, ...worker, repo: shared.repository.root };
  if (mode === 'review') return planReview(common);
  if (mode === 'explore') return planExplore({ commit: shared.base.id, ...common });
  const edit = { ...common, ...(network !== undefined && { network }) } as EditRequest;
  if (toList(edit.verify ?? (await loadConfig(common.repo)).verify).length === 0)
    throw usageError('no_verifier', 'The lane needs `verify`: here, at the top, or in .agy-gate.yaml.');
  return planEdit(edit, shared);
}

/** A fault in the lane's terms is kept for the report on the whole file. Anything else ends the planning. */
function record(problems: Problem[], path: PropertyKey[], error: unknown): void {
  const isLanes = error instanceof Failure && error.exit === Exit.usage && error.reasons[0]?.code !== 'bad_config';
  if (!isLanes) throw error;
  const message = error.reasons.map((reason) => reason.message).join(' ');
  if (!problems.some((problem) => problem.path === path && problem.message === message))
    problems.push({ path, message });
}
