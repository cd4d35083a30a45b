import { Globs } from '../../base/globs.ts';
import { Exit } from '../../base/outcome.ts';
import { candidateOf } from '../edit/candidate.ts';
import type { EditPlan } from '../edit/plan.ts';
import { plural } from '../render/text.ts';
import { storeGit } from '../workspace/refs.ts';
import type { Lane } from './lane.ts';
import { mergeParts, type Part, partOf } from './merge.ts';
import { literalGlob } from './placeholders.ts';
import { type FleetPlan, isEdit } from './plan.ts';
import type { LaneResult } from './result.ts';
import { COMBINED } from './schema.ts';

const LISTED_TASKS = 50;

type Member = Part & Pick<EditPlan, 'mended'> & { plan: EditPlan };

/** The lane that gates the merge of the edits that passed, and their ids. Without any there is none. */
export async function planCombined(
  fleet: FleetPlan,
  results: LaneResult[],
): Promise<{ lane: Lane; ids: string[] } | undefined> {
  const git = storeGit(fleet.common_dir);
  const members: Member[] = [];
  for (const [at, { id, plan }] of fleet.lanes.entries()) {
    const { exit, job } = results[at] ?? {};
    if (!isEdit(plan) || exit !== Exit.passed || !job) continue;
    const { attempt } = await candidateOf(job, results[at]?.attempts);
    members.push({ ...(await partOf(git, fleet.base, id, attempt.tree)), plan, mended: attempt.tests?.fixed });
  }
  const [first] = members;
  if (!first) return undefined;
  const { tree, conflicts } = await mergeParts(git, fleet.base, members);
  const plan = { ...jointTerms(fleet.name, first.plan, members), supplied: tree };
  const settled = conflicts.length > 0 ? { exit: Exit.verification, reasons: conflicts } : undefined;
  return { lane: { id: COMBINED, mode: 'edit', plan, settled }, ids: members.map(({ id }) => id) };
}

/** Every lane's checks, in the tightest sandbox that any of them has. */
function jointTerms(name: string, first: EditPlan, members: Member[]): EditPlan {
  const plans = members.map(({ plan }) => plan);
  const all = (list: (plan: EditPlan) => string[]): string[] => [...new Set(plans.flatMap(list))];
  const title = `Combine ${name}: ${plural(members.length, 'lane')}`;
  const tasks = members.slice(0, LISTED_TASKS).map(({ id, plan }) => `- ${id}: ${plan.title.slice(0, 200)}`);
  return {
    ...first,
    title,
    task: [`The merged work of these lanes${members.length > LISTED_TASKS ? ', among others' : ''}:`, ...tasks].join(
      '\n',
    ),
    worker: {
      ...first.worker,
      instructions: undefined,
      timeout_ms: plans.reduce((sum, { worker }) => sum + worker.timeout_ms, 0),
      sandbox: plans.find(({ worker }) => worker.sandbox)?.worker.sandbox,
      notes: [],
    },
    policy: {
      only: plans.every(({ policy }) => policy.only.length > 0) ? all(({ policy }) => policy.only) : [],
      allow: all(({ policy }) => policy.allow),
      protect: all(({ policy }) => policy.protect),
      unprotect: [...new Set(members.flatMap(consentedPaths))],
      expect_edits: true,
      verify: all(({ policy }) => policy.verify),
      results: plans.some(({ policy }) => policy.results) ? all(({ policy }) => policy.results ?? []) : undefined,
      known_failures: plans.some(({ policy }) => policy.known_failures) || undefined,
    },
    mended: members.flatMap(({ mended = [] }) => mended),
    setup: all(({ setup }) => setup),
    copy: all(({ copy }) => copy),
    services: [...new Map(plans.flatMap(({ services = [] }) => services).map((each) => [each.run, each])).values()],
    allow_dependency: all(({ allow_dependency = [] }) => allow_dependency),
    withhold_env: all(({ withhold_env = [] }) => withhold_env),
    // Each lane has given its proofs alone, where no other lane's tests could stand in for its own.
    prove: [],
    probe_time_ms: 0,
    verify_timeout_ms: Math.max(...plans.map(({ verify_timeout_ms }) => verify_timeout_ms)),
    network: plans.every(({ network }) => network),
  };
}

/** Consent to weaken a check covers what that lane changed, and never another lane's work. */
function consentedPaths({ plan, paths }: Member): string[] {
  const consented = new Globs(plan.policy.unprotect);
  return paths.filter((path) => consented.matches(path)).map(literalGlob);
}
