import { sameEntry } from '../../../base/git/change.ts';
import { diffTrees, editTree } from '../../../base/git/objects.ts';
import type { Commit } from '../../../base/git/repository.ts';
import { Exit, Failure, outcomeOf } from '../../../base/outcome.ts';
import { succeeded } from '../../../base/process/shell.ts';
import type { Evidence } from '../../../gate/evidence.ts';
import { rule } from '../../../gate/judgement.ts';
import { keyOf } from '../../../gate/tests/identity.ts';
import { showsFailure } from '../../../gate/verification.ts';
import { withoutHolds } from '../../render/reasons.ts';
import { lastLines } from '../../render/text.ts';
import { planBase, uncommittedOn } from '../base.ts';
import type { Candidate } from '../candidate.ts';
import type { EditPlan } from '../plan.ts';
import { baselineAside, hearAside, type SideWatcher } from '../side-job.ts';
import type { History } from './history.ts';
import type { Merge, Target } from './merge.ts';
import { SavedMeanwhile } from './swap.ts';

const OUTPUT_LINES = 20;

/**
 * Gates what the user's files would become, with those files as the base. Scope, proofs and holds were settled on
 * the job's own change, so only the verifiers are heard.
 */
export class MergeGate {
  notes: string[] = [];
  /** Whether any tree had to be gated. */
  hasRun = false;
  readonly #target: Target;
  readonly #candidate: Candidate;
  readonly #watcher: SideWatcher;
  readonly #passed: Set<string>;

  constructor(target: Target, candidate: Candidate, watcher: SideWatcher) {
    this.#target = target;
    this.#candidate = candidate;
    this.#watcher = watcher;
    this.#passed = new Set([candidate.attempt.tree]);
  }

  /** Throws `SavedMeanwhile` if the files are no longer those that were gated. */
  async require(merge: Merge, { cutShort = [] }: History): Promise<void> {
    const { git } = this.#target.repository;
    if (merge.writes.length === 0 || this.#candidate.plan.policy.verify.length === 0) return;
    const mine = await this.#capture();
    // A file that the job brought is part of the tree even where git ignores it.
    const brought = merge.files.flatMap(({ path, result }) => (result ? { path, after: result } : []));
    const merged = await editTree(git, mine.tree, [...brought, ...merge.writes]);
    if (this.#passed.has(merged)) return;

    // Half of the change may well fail, and that is no failure of the user's own.
    const present = new Map(merge.files.map(({ path, result }) => [path, result]));
    const halves = cutShort.flatMap(({ path, before, result }) =>
      sameEntry(present.get(path), result) ? { path, after: before } : [],
    );
    await this.#gate(await uncommittedOn(git, mine, await editTree(git, mine.tree, halves)), merged);
    this.#passed.add(merged);
    const [saved] = await diffTrees(git, mine.tree, (await this.#capture()).tree);
    if (saved) throw new SavedMeanwhile(saved.path);
  }

  #capture(): Promise<Commit> {
    return planBase(this.#target.repository, undefined, [], this.#candidate.plan.holdout);
  }

  async #gate(base: Commit, tree: string): Promise<void> {
    const { job, plan } = this.#candidate;
    this.hasRun = true;
    this.notes = [];
    for (let { verify } = plan.policy; verify.length > 0; ) {
      const { evidence } = await hearAside(job, this.#planOn(base, verify), tree, this.#watcher).catch(
        (error: unknown) => {
          const { exit, reasons } = outcomeOf(error);
          const message = `Nothing of ${job} was applied, because the merge with your files could not be gated. --no-recheck skips that.`;
          throw new Failure(exit, { code: 'merge_not_gated', message }, reasons);
        },
      );
      const ruled = rule(evidence);
      if (ruled.exit === Exit.passed || (ruled.exit === Exit.held && ruled.verifiers.length === verify.length)) {
        if (ruled.tests?.already_failing.length) this.notes.push('Tests that your files failed already still fail.');
        return;
      }
      const last = ruled.verifiers.at(-1);
      if (!last || !(await this.#isUsersOwn(evidence))) {
        const message = `Nothing of ${job} was applied: your files have moved on, and fail with it. Mend that, or take it as it is with --no-recheck.`;
        const output = last && !succeeded(last) && !ruled.tests?.broken.length && lastLines(last.output, OUTPUT_LINES);
        const told = output ? [{ code: 'verifier_output', message: `The end of its output:\n${output}` }] : [];
        throw new Failure(ruled.exit, { code: 'merge_fails', message }, [...withoutHolds(ruled), ...told]);
      }
      this.notes.push(
        `\`${last.command}\` fails on your files with or without the change, so it could not vouch for the merge.`,
      );
      verify = verify.slice(ruled.verifiers.length);
    }
  }

  #planOn(base: Commit, verify: string[]): EditPlan {
    const { plan } = this.#candidate;
    const { root } = this.#target.repository;
    return {
      ...plan,
      base,
      repo: root,
      origin: { ...plan.origin, root },
      policy: {
        ...plan.policy,
        only: [],
        allow: [],
        protect: [],
        unprotect: ['**'],
        expect_edits: false,
        known_failures: true,
        verify,
      },
      prove: [],
      holdout: undefined,
      probe_time_ms: 0,
      allow_dependency: ['**'],
    };
  }

  /** Whether the verifier that failed on the merge shows nothing that it does not show on the user's files too. */
  async #isUsersOwn({ verification, baseline, tests }: Evidence): Promise<boolean> {
    const { job, plan, attempt, base } = this.#candidate;
    const at = (verification?.runs.length ?? 0) - 1;
    const [merged, mine] = [verification?.runs[at], baseline?.runs[at]];
    if (!verification || !merged || !mine || verification.mutated.length > 0 || merged.timed_out !== mine.timed_out)
      return false;
    if (![merged, mine].every((run) => run.timed_out || showsFailure({ faults: [], runs: [run], mutated: [] })))
      return false;
    const [removed, fixed] = [attempt.tests?.missing, attempt.tests?.fixed].map((list) => new Set(list?.map(keyOf)));
    const isNew =
      tests &&
      (tests.broken.length > 0 ||
        tests.missing.some((test) => !removed?.has(keyOf(test))) ||
        tests.failingOtherwise.some(([test]) => fixed?.has(keyOf(test))));
    if (isNew || (mine.reports.length > 0 && merged.reports.length === 0)) return false;
    if (merged.reports.length > 0) return true;

    // No test is named. Other output is excused only if the job's base passed, or this may be the fault that it mended.
    const [was, is] = [mine, merged].map(({ output }) => output.replace(/\d+/g, '').trim());
    if (was !== '' && was === is) return true;
    const original = await baselineAside(job, { ...plan, base }, this.#watcher);
    return original?.runs.some((run) => run.command === merged.command && succeeded(run)) ?? false;
  }
}
