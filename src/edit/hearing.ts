import { foldersAbove } from '../../base/files.ts';
import { isSubmodule } from '../../base/git/objects.ts';
import { Exit, Failure, type Reason } from '../../base/outcome.ts';
import { succeeded } from '../../base/process/shell.ts';
import { runBase } from '../../gate/baseline.ts';
import type { EnvelopeReading } from '../../gate/envelope.ts';
import type { Evidence } from '../../gate/evidence.ts';
import { type Inspection, inspect } from '../../gate/inspect.ts';
import { judge } from '../../gate/judge.ts';
import { ignoredAmong } from '../../gate/snapshot/walk.ts';
import type { History } from '../../gate/tests/flaky.ts';
import { showsFailure, testsOf, type Verification } from '../../gate/verification.ts';
import type { Job } from '../job/job.ts';
import { storeGit } from '../workspace/refs.ts';
import type { Bench } from './bench.ts';
import { sealedHoldout } from './holdout.ts';
import { keysWritten } from './keys.ts';
import { Memory } from './memory.ts';
import type { EditPlan } from './plan.ts';
import type { Attempt } from './state.ts';

/** A base that hangs may be the very bug, so it must leave the job time to mend it. */
const BASE_SHARE_OF_DEADLINE = 1 / 3;

export interface Circumstances {
  /** The attempt before this one. */
  previous?: Attempt;
  /** Whether the worker gets another turn if this attempt is rejected. */
  canRepair?: boolean;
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
    const run = (): Promise<Verification> => runBase(this.#bench, base.tree, policy, limit);
    this.#baseline ??= this.#memory.base(run, { afresh: this.#bench.wantsBaseRun });
    return this.#baseline;
  }

  /** The base's results. Throws exit 2 if they show a fault of the terms or the machine, which no edit could mend. */
  async workableBaseline({ afresh = false } = {}): Promise<Verification> {
    if (afresh) this.#memory.forgetBase();
    const baseline = await this.baseline();
    const { tree } = this.#job.plan.base;
    this.#refuse((await this.#faultOfTerms(tree, baseline)) ?? (await this.#withheldSkip(tree, baseline)));
    for (const run of baseline.runs) if (!succeeded(run)) this.#job.phase('the base already fails', run.command);
    return baseline;
  }

  /** Compares an account with what is on the bench. */
  async inspect(reading: EnvelopeReading): Promise<Inspection> {
    const { checkout, workspace } = this.#bench;
    const options = { skip: workspace.spared, discardsIgnored: true };
    const inspection = await inspect(checkout, reading, this.#job.plan.policy, options);
    this.#bench.saw(inspection.snapshot);
    // A submodule's new commit would exist only in the worktree, and be lost with it.
    const message = 'is a submodule, which a job may not move';
    const moved = inspection.changes.flatMap(({ path, after }) =>
      isSubmodule(after) ? { code: 'submodule_edit', path, message } : [],
    );
    const keys = this.#job.plan.judges ? [] : await keysWritten(checkout, inspection.changes);
    const scope = [...inspection.scope.map((reason) => withSetupExplained(reason, options.skip)), ...moved, ...keys];
    return { ...inspection, scope };
  }

  /** `tree` is the inspected candidate, frozen. */
  async evidence(tree: string, inspection: Inspection, { previous, canRepair }: Circumstances = {}): Promise<Evidence> {
    const [job, bench] = [this.#job, this.#bench];
    const { base, origin, policy, prove, task } = job.plan;
    await this.#noteIgnored(inspection);
    const { broken = [], already_failing = [] } = previous?.tests ?? {};
    let history: History | undefined;
    const further = {
      baseline: () => this.baseline(),
      history: () => (history ??= this.#memory.historyOf(tree, [...broken, ...already_failing])),
      mended: job.plan.mended,
      prove,
      allowedDependencies: job.plan.allow_dependency ?? [],
      holdout: sealedHoldout(job),
      canRepair,
      probeTimeMs: job.plan.probe_time_ms,
    };
    const matter = { git: storeGit(origin.commonDir), base: base.tree, tree, policy, task, runner: bench };
    const evidence = await judge({ ...inspection, ...matter, further });
    this.#memory.record(tree, evidence);
    for (const { command, output } of evidence.verification?.runs ?? [])
      if (output) job.journal.log(`output of ${command}:\n${output}`);
    if (evidence.verification) await this.#requireFairTerms(tree, evidence.verification);
    return evidence;
  }

  /** A tree that was made elsewhere may mend what the base lacks, so the terms are blamed only if both show it. */
  async #requireFairTerms(tree: string, verification: Verification): Promise<void> {
    const { base, supplied } = this.#job.plan;
    const fault = supplied === undefined ? undefined : await this.#faultOfTerms(tree, verification);
    const isOld = fault && fault.code === (await this.#faultOfTerms(base.tree, await this.baseline()))?.code;
    this.#refuse(isOld ? fault : await this.#withheldSkip(tree, verification));
  }

  async #faultOfTerms(tree: string, verification: Verification): Promise<Reason | undefined> {
    const { runs } = verification;
    if (!showsFailure(verification) && runs.every(succeeded)) return undefined;
    return (await import('../environment/terms/index.ts')).faultOfTerms(this.#bench, tree, runs);
  }

  async #withheldSkip(tree: string, { runs }: Verification): Promise<Reason | undefined> {
    const skipped = testsOf(runs).filter(({ status }) => status === 'skipped');
    if (skipped.length === 0) return undefined;
    return (await import('../environment/terms/skips.ts')).withheldSkip(this.#bench, tree, skipped);
  }

  /** The base's results are forgotten, since the user's cure may change nothing in the key that they are kept under. */
  #refuse(fault: Reason | undefined): void {
    if (!fault) return;
    this.#memory.forgetBase();
    throw new Failure(Exit.prerequisite, fault);
  }

  /** Warns of new files that are git-ignored, which a plain `git add` would miss. */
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
