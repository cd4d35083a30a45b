import type { Git } from '../../../base/git/git.ts';
import { diffTrees, editTree } from '../../../base/git/objects.ts';
import { Exit, Failure } from '../../../base/outcome.ts';
import { pathInside } from '../../../base/sandbox/plain-path.ts';
import { runBase } from '../../../gate/baseline.ts';
import { type Claim, type NotReproduced, type Reproduced, reproduce } from '../../../gate/reproduction/index.ts';
import type { Verification } from '../../../gate/verification.ts';
import { workerAnswer } from '../../edit/answer.ts';
import { Bench } from '../../edit/bench.ts';
import type { EditPlan } from '../../edit/plan.ts';
import { readEditState } from '../../edit/state.ts';
import { Job } from '../../job/job.ts';
import { readRecord } from '../../job/store.ts';
import { storeGit } from '../../workspace/refs.ts';
import { steersAgents } from '../material/file-kinds.ts';
import type { ReviewFinding } from '../result.ts';
import type { ReproductionPlan } from './plan.ts';
import { reproductionPrompt } from './prompt.ts';

const ATTEMPTS = 2;
const TURN_MS = 10 * 60_000;
/** A run with the test may take this much longer than thrice the suite without it. */
const RUN_MARGIN_MS = 60_000;
const OUT_OF_TIME = { code: 'timed_out', message: 'The worker did not write a test in time.' };

/** An edit job's bench with the code under review on it, where a worker writes one reproduction after another. */
export class Workshop {
  readonly git: Git;
  readonly #job: Job;
  readonly #plan: ReproductionPlan;
  readonly #bench: Bench;
  #opened?: Promise<{ tree: string; baseline: Verification }>;

  constructor(job: Job, plan: ReproductionPlan) {
    this.#job = job;
    this.#plan = plan;
    this.git = storeGit(plan.terms.origin.commonDir);
    this.#bench = new Bench(this.#asEdit(job.signal));
  }

  /** Sets up, and runs the verifiers on the code under review. */
  open(): Promise<{ tree: string; baseline: Verification }> {
    this.#opened ??= this.#open();
    return this.#opened;
  }

  async reproduce(finding: ReviewFinding, claim: Claim): Promise<Reproduced | NotReproduced> {
    const [{ git }, bench, { terms, before }] = [this, this.#bench, this.#plan];
    const { tree: reviewed, baseline } = await this.open();
    const suiteMs = baseline.runs.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
    const timeoutMs = Math.min(terms.verify_timeout_ms, 3 * suiteMs + RUN_MARGIN_MS);
    const matter = { git, base: reviewed, policy: terms.policy, runner: bench, claim, baseline, before, timeoutMs };
    const worker = this.#asEdit(AbortSignal.any([this.#job.signal, AbortSignal.timeout(ATTEMPTS * TURN_MS)]));
    let last: { tree: string; outcome?: NotReproduced } = { tree: reviewed };
    for (let attempt = 1; ; attempt++) {
      const tree = await this.#write(worker, finding, last);
      if (tree === last.tree) return last.outcome ?? { shortfall: 'no_test' };
      const outcome = await reproduce({ ...matter, tree, changes: await diffTrees(git, reviewed, tree) });
      if ('test' in outcome || attempt === ATTEMPTS || outcome.shortfall === 'not_measured') return outcome;
      last = { tree, outcome };
    }
  }

  async close(): Promise<void> {
    const { workspace, worktree } = this.#bench;
    await worktree.detach();
    workspace.release(this.#job.plan.worker.pool_size);
  }

  async #open(): Promise<{ tree: string; baseline: Verification }> {
    const { terms, tree: given } = this.#plan;
    // agy would run the change's hooks, and take its instruction files as orders.
    const steering = (await diffTrees(this.git, given, terms.base.tree)).filter(({ path }) => steersAgents(path));
    const tree = await editTree(this.git, given, steering);
    await this.#bench.prepare();
    const baseline = await runBase(this.#bench, tree, terms.policy, Math.min(terms.verify_timeout_ms, TURN_MS));
    const [fault, ...more] = baseline.faults;
    if (fault) throw new Failure(Exit.prerequisite, fault, more);
    return { tree, baseline };
  }

  /** One turn of the worker. Gives the tree that it leaves. */
  async #write(
    worker: Job<EditPlan>,
    finding: ReviewFinding,
    last: { tree: string; outcome?: NotReproduced },
  ): Promise<string> {
    const bench = this.#bench;
    await bench.lay(last.tree, { forWorker: true });
    const place = { folder: pathInside(bench.root), verify: this.#plan.terms.policy.verify };
    const prompt = await reproductionPrompt(finding, place, last.outcome);
    const { failure } = await workerAnswer(worker, bench, readEditState(worker.id), prompt).finally(() => {
      this.#job.usage = worker.usage;
    });
    if (worker.signal.aborted && !this.#job.signal.aborted) throw new Failure(Exit.timedOut, OUT_OF_TIME);
    const [cause, ...more] = failure?.reasons ?? [];
    if (failure && cause) throw new Failure(failure.exit, cause, more);
    return bench.checkout.freeze((await bench.checkout.snapshot({ skip: bench.workspace.spared })).changes);
  }

  /** The review's job as the edit job's parts expect it, in a conversation of its own. */
  #asEdit(signal: AbortSignal): Job<EditPlan> {
    const { id, usage, journal, plan } = this.#job;
    const record = { ...readRecord(id), usage, conversation_id: undefined };
    return new Job(
      record,
      { ...this.#plan.terms, worker: { ...plan.worker, instructions: undefined } },
      signal,
      journal,
    );
  }
}
