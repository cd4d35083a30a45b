import { isSubmodule } from '../../base/git/objects.ts';
import type { Reason } from '../../base/outcome.ts';
import { runBase } from '../../gate/baseline.ts';
import type { EnvelopeReading } from '../../gate/envelope.ts';
import type { Evidence } from '../../gate/evidence.ts';
import { type Inspection, inspect } from '../../gate/inspect.ts';
import { judge } from '../../gate/judge.ts';
import { foldersAbove, ignoredAmong } from '../../gate/snapshot/walk.ts';
import type { Verification } from '../../gate/verification.ts';
import type { Job } from '../job/job.ts';
import { storeGit } from '../workspace/refs.ts';
import type { Bench } from './bench.ts';
import { sealedHoldout } from './holdout.ts';
import { Memory } from './memory.ts';
import type { EditPlan } from './plan.ts';
import type { Attempt } from './state.ts';

/** A base that hangs may be the very bug, so it must leave the job time to mend it. */
const BASE_SHARE_OF_DEADLINE = 1 / 3;

export interface Circumstances {
  /** The attempt before this one. */
  previous?: Attempt;
  /** Holds that a person has consented to, and that still stand for the same code. */
  approved?: Reason[];
}

/** Brings a job's candidates before the judge, with its bench to run them on. It reaches no verdict of its own. */
export class Hearing {
  readonly #job: Job<EditPlan>;
  readonly #bench: Bench;
  readonly #memory: Memory;
  #baseline?: Promise<Verification>;

  /** The bench has been prepared or reopened. */
  constructor(job: Job<EditPlan>, bench: Bench) {
    this.#job = job;
    this.#bench = bench;
    this.#memory = new Memory(job, bench.environmentKey);
  }

  /** The base's results, if they can be had without using the bench. */
  async knownBaseline(): Promise<Verification | undefined> {
    return this.#baseline ?? this.#memory.recallBase();
  }

  /** The base's results. Running it sets the bench to the base, so no unsaved edit may be there. */
  baseline(): Promise<Verification> {
    const { base, policy, verify_timeout_ms, worker } = this.#job.plan;
    const limit = Math.min(verify_timeout_ms, Math.ceil(worker.timeout_ms * BASE_SHARE_OF_DEADLINE));
    this.#baseline ??= this.#memory.base(() => runBase(this.#bench, base.tree, policy, limit));
    return this.#baseline;
  }

  /** Compares an account with what is on the bench. */
  async inspect(reading: EnvelopeReading): Promise<Inspection> {
    const { checkout, workspace } = this.#bench;
    const options = { skip: workspace.spared, discardsIgnored: true };
    const inspection = await inspect(checkout, reading, this.#job.plan.policy, options);
    // A submodule's new commit would exist only in the worktree, and be lost with it.
    const message = 'is a submodule, which a job may not move';
    const moved = inspection.changes.flatMap(({ path, after }) =>
      isSubmodule(after) ? { code: 'submodule_edit', path, message } : [],
    );
    const scope = [...inspection.scope.map((reason) => withSetupExplained(reason, options.skip)), ...moved];
    return { ...inspection, scope };
  }

  /** `tree` is the inspected candidate, frozen. */
  async evidence(tree: string, inspection: Inspection, { previous, approved }: Circumstances = {}): Promise<Evidence> {
    const [job, bench] = [this.#job, this.#bench];
    const { base, origin, policy, prove, task } = job.plan;
    await this.#noteIgnored(inspection);
    const { broken = [], already_failing = [] } = previous?.tests ?? {};
    const further = {
      baseline: () => this.baseline(),
      history: () => this.#memory.historyOf(tree, [...broken, ...already_failing]),
      prove,
      allowedDependencies: job.plan.allow_dependency ?? [],
      holdout: sealedHoldout(job),
    };
    const matter = { git: storeGit(origin.commonDir), base: base.tree, tree, policy, task, runner: bench };
    const evidence = await judge({ ...inspection, ...matter, approved, further });
    this.#memory.record(tree, evidence);
    for (const { command, output } of evidence.verification?.runs ?? [])
      if (output) job.journal.log(`output of ${command}:\n${output}`);
    return evidence;
  }

  /** What a person might otherwise expect to land with `git add`. */
  async #noteIgnored({ changes }: Inspection): Promise<void> {
    const created = changes.flatMap(({ path, before }) => (before ? [] : path));
    for (const path of [...(await ignoredAmong(this.#bench.checkout.git, created))].slice(0, 5))
      this.#job.note(
        `${path} is git-ignored but part of the change. Add it with \`git add -f\`; a merge overwrites yours.`,
      );
  }
}

/** Setup's output is no part of a snapshot, so an edit to it looks like none. */
function withSetupExplained(reason: Reason, output: ReadonlySet<string>): Reason {
  const { code, path = '' } = reason;
  const isOutput = code === 'declared_but_unchanged' && [path, ...foldersAbove(path)].some((part) => output.has(part));
  return isOutput ? { ...reason, message: 'is made by setup or copied in, so no edit to it is kept' } : reason;
}
