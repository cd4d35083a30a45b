import { join } from 'node:path';
import { isSubmodule } from '../../base/git/objects.ts';
import type { Reason } from '../../base/outcome.ts';
import { type Inspection, inspectIntegrity } from '../../gate/inspect.ts';
import { foldersAbove, ignoredAmong } from '../../gate/snapshot/walk.ts';
import { verified } from '../../gate/verifiers.ts';
import type { Job } from '../job/job.ts';
import { linkInEnvironment } from '../workspace/checkout-links.ts';
import { isSetupInput } from '../workspace/setup-inputs.ts';
import type { Bench } from './bench.ts';
import { passHoldout } from './holdout.ts';
import type { EditPlan } from './plan.ts';
import { baseChecksHold, proveFix, proveSeen } from './proofs.ts';

const BUILDS = /(^|\s)(build|tsc|make|compile\w*)(\s|$)/;

/** A submodule's new commit would exist only in the worktree, and be lost with it. */
export function submoduleViolations({ changes }: Inspection): Reason[] {
  const moved = changes.filter(({ after }) => isSubmodule(after));
  return moved.map(({ path }) => ({
    code: 'submodule_edit',
    path,
    message: 'is a submodule, which a job may not move',
  }));
}

/** Setup's output is no part of a snapshot, so an edit to it looks like none. */
export function withSetupExplained(reason: Reason, output: ReadonlySet<string>): Reason {
  const { code, path = '' } = reason;
  if (code !== 'declared_but_unchanged' || ![path, ...foldersAbove(path)].some((part) => output.has(part)))
    return reason;
  return {
    ...reason,
    message: 'is made by setup or copied in, so no edit to it is kept. Leave it out of files_changed.',
  };
}

/** Completes the evidence for a candidate that is in scope, by running the verifiers on exactly its tree. */
export async function gatherEvidence(
  job: Job<EditPlan>,
  bench: Bench,
  tree: string,
  inspection: Inspection,
): Promise<void> {
  const { changes, snapshot, evidence } = inspection;
  const { policy, prove, holdout } = job.plan;
  await bench.lay(tree, { current: snapshot });
  const verify = [...bench.builds, ...policy.verify];
  const { holds, checkPaths } = await inspectIntegrity(bench.checkout, changes, { ...policy, verify });
  const verification = await bench.verify('verifying', {
    changes,
    touched: [],
    ignored: [],
    oddities: [],
    untracked: [],
  });
  for (const { command, output } of verification.runs) if (output) job.journal.log(`output of ${command}:\n${output}`);
  evidence.verification = verification;
  if (!verified(verification)) return;

  // Reported only once all hold, so that the note of a rejected attempt does not outlive it.
  const proved: string[] = [];
  const note = (text: string): void => void proved.push(text);
  const proofs = [
    ...(prove.includes('seen') ? [() => proveSeen(bench, tree, changes, note)] : []),
    ...(prove.includes('fix') ? [() => proveFix(bench, changes, note)] : []),
    ...(holdout ? [() => passHoldout(bench, tree, join(job.folder, 'holdout'), note)] : []),
  ];
  for (const proof of proofs) {
    evidence.unproven = await proof();
    if (evidence.unproven.length > 0) return;
  }
  evidence.holds = holds.length > 0 ? holds : await baseChecksHold(bench, changes, checkPaths, note);
  for (const text of proved) job.note(text);
}

/** Says whether the verifiers fail without the worker's change too, and if so what the likely cause is. */
export async function explainFailure(job: Job<EditPlan>, bench: Bench): Promise<Reason> {
  const { base, policy, origin, setup, worker } = job.plan;
  const onBase = await bench.verifyTree('verifying the base', base.tree);
  if (verified(onBase)) return { code: 'base_passes', message: 'The verifiers pass on the base.' };
  const output = onBase.runs.at(-1)?.output ?? '';
  const link = linkInEnvironment(bench.env, policy.verify, origin.root);
  const causes = [
    link &&
      `${link} is an editable install of your own checkout, which jobs cannot see. Make a fresh environment with --setup.`,
    worker.sandbox &&
      /read-only file system/i.test(output) &&
      'Verifiers may write only in the worktree and the temporary folder. Name others as sandbox_write in your own configuration.',
    [output, ...policy.verify].some((text) => text.includes(origin.root)) &&
      `Something points at your own checkout, ${origin.root}, which jobs must not use. Use relative paths and --setup.`,
    setup.length === 0 &&
      /not found|cannot find|no module named|no such file|unresolved/i.test(output) &&
      'A job has none of your installed dependencies, virtual environments or links: install them with --setup.',
    worker.sandbox &&
      /\bENOTFOUND|EAI_AGAIN|[Nn]etwork is unreachable|resolve host|name resolution/.test(output) &&
      'Verifiers have no network: download with --setup, or pass --network.',
  ];
  return {
    code: 'base_also_fails',
    message: `The verifiers fail on the base too. ${causes.find(Boolean) ?? ''}`.trim(),
  };
}

/** What a person might otherwise take to be verified, or to land with `git add`. */
export async function noteCaveats(job: Job<EditPlan>, { checkout }: Bench, { changes }: Inspection): Promise<void> {
  const { setup, policy } = job.plan;
  const manifest = changes.find(({ path }) => isSetupInput(path) && !path.endsWith('.gitignore'));
  if (manifest && setup.length > 0)
    job.note(`${manifest.path} changed, but the verifiers ran with the base's dependencies.`);
  const build = setup.find((command) => BUILDS.test(command));
  if (build && !policy.verify.some((command) => BUILDS.test(command)))
    job.note(`\`${build}\` ran on the base. If the verifiers use what it builds, make it one of them.`);
  const created = changes.flatMap(({ path, before }) => (before ? [] : path));
  for (const path of [...(await ignoredAmong(checkout.git, created))].slice(0, 5))
    job.note(`${path} is git-ignored but part of the change. Add it with \`git add -f\`; a merge overwrites yours.`);
}
