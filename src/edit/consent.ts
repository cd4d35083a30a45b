import type { Git } from '../../base/git/git.ts';
import { diffTrees } from '../../base/git/objects.ts';
import type { Reason } from '../../base/outcome.ts';
import type { Evidence } from '../../gate/evidence.ts';
import { readIntegrity } from '../../gate/judge.ts';
import { type Ruled, rule } from '../../gate/judgement.ts';
import type { Approval } from '../../gate/receipt.ts';
import { decide } from '../../gate/verdict.ts';
import { storeGit } from '../workspace/refs.ts';
import { mergeTrees } from './merge/trees.ts';
import type { EditPlan } from './plan.ts';
import { type Attempt, baseOf } from './state.ts';

/** The verdict on `tree`, which is held only for what no person has approved in one of the `earlier` attempts. */
export async function ruleWithConsent(
  plan: EditPlan,
  tree: string,
  evidence: Evidence,
  earlier: Attempt[],
): Promise<Ruled & { approval?: Approval }> {
  const { holds } = decide(evidence);
  const approved = new Set<Reason>();
  let latest: Approval | undefined;
  for (const attempt of earlier.toReversed()) {
    if (!attempt.approval || approved.size === holds.length) continue;
    const standing = await standingHolds(plan, tree, evidence, attempt);
    for (const hold of holds.filter(standing)) approved.add(hold);
    if (approved.size > 0) latest ??= attempt.approval;
  }
  return { ...rule({ ...evidence, approved: [...approved] }), approval: latest && { ...latest, holds: [...approved] } };
}

/**
 * A static rule's hold stands approved if those rules find nothing more in that file since the approved tree, however
 * its lines have moved. Any other must be the same in every word.
 */
async function standingHolds(
  plan: EditPlan,
  tree: string,
  evidence: Evidence,
  attempt: Attempt,
): Promise<(hold: Reason) => boolean> {
  const since = await holdsSince(storeGit(plan.origin.commonDir), plan, attempt, tree);
  return (hold) => {
    const alike = attempt.approval?.holds.filter(({ code, path }) => code === hold.code && path === hold.path) ?? [];
    const isSame = alike.some((other) => stableWording(other) === stableWording(hold));
    if (!evidence.integrity?.holds.some((each) => each === hold)) return isSame;
    // A message may quote only part of a change, so even an equal one needs the rules to find nothing new of its kind.
    // If the message differs, any new hold on the file ends the approval.
    const isNew = ({ code, path }: Reason): boolean => path === hold.path && (code === hold.code || !isSame);
    return alike.length > 0 && since?.some(isNew) === false;
  };
}

/** What the static rules hold against `tree`, with the approved attempt as its base. */
async function holdsSince(git: Git, plan: EditPlan, attempt: Attempt, tree: string): Promise<Reason[] | undefined> {
  const sides = { ancestor: baseOf(attempt, plan).tree, mine: plan.base.tree, theirs: attempt.tree };
  const { tree: base, conflicts } = await mergeTrees(git, sides);
  if (conflicts.length > 0) return undefined;
  return (await readIntegrity({ git, base, changes: await diffTrees(git, base, tree), policy: plan.policy })).holds;
}

function stableWording({ code, message }: Reason): string {
  if (code === 'review_finding') return message.replace(/\] .*/s, '');
  // What follows the first line is a test's own output.
  return (code === 'flaky_test' ? message.replace(/\n.*/s, '') : message).replace(/\bline \d+/g, 'line');
}
