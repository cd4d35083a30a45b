import type { Outcome, Reason } from '../../base/outcome.ts';
import { succeeded } from '../../base/process/shell.ts';
import { type Inspection, inspect } from '../../gate/inspect.ts';
import { decide, needsVerifying, verdictOf } from '../../gate/verdict.ts';
import type { Job } from '../job/job.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type Answer, suppliedAnswer, workerAnswer } from './answer.ts';
import { saveAttempt, writeAttemptReceipt } from './attempt.ts';
import { Bench } from './bench.ts';
import { placeBranch } from './branch.ts';
import { sealHoldout } from './holdout.ts';
import { explainFailure, gatherEvidence, noteCaveats, submoduleViolations, withSetupExplained } from './judge.ts';
import type { EditPlan } from './plan.ts';
import { editPrompt } from './prompt.ts';
import { reasonNotToRepair } from './repairs.ts';
import { type Attempt, type EditState, readEditState, writeEditState } from './state.ts';

/** One run of an edit job: attempts, until one passes or no repair is left. */
export class EditSession {
  readonly state: EditState;
  readonly bench: Bench;
  readonly #job: Job<EditPlan>;
  /** Whether there is a follow-up or an edit that no attempt has dealt with. */
  #hasNews = false;
  #onBase?: Reason;
  /** The tree that the worktree is known to hold, with nothing else but setup's output. */
  #laid?: string;

  constructor(job: Job<EditPlan>) {
    this.#job = job;
    this.state = readEditState(job.id);
    // Recorded before another workspace is leased, whose files must never be taken for the worker's.
    if (this.state.unsaved && !Workspace.isKept(job.id, job.plan.origin)) this.#save({ unsaved: false });
    this.bench = new Bench(job);
  }

  async run(): Promise<Attempt> {
    await this.#open();
    const last = this.state.attempts.at(-1);
    // A crash can come between a verdict and its report.
    if (this.#job.resumed && !this.#hasNews && (last?.verdict === 'passed' || last?.verdict === 'held')) return last;
    const earlier: Attempt[] = [];
    for (;;) {
      const answer = await this.#answer();
      const attempt = await this.#attempt(answer);
      if (attempt.verdict !== 'rejected' || !answer.worker || earlier.length >= this.#job.plan.repairs) return attempt;
      const stop = reasonNotToRepair(this.#job.plan, attempt, earlier);
      if (stop) {
        this.#job.note(stop);
        return attempt;
      }
      earlier.push(attempt);
    }
  }

  async #open(): Promise<void> {
    const [job, { state, bench }] = [this.#job, this];
    job.phase('preparing');
    this.#hasNews = state.unsaved;
    if (job.followUp !== undefined && job.followUp !== state.follow_ups.at(-1)) {
      this.#hasNews = true;
      state.follow_ups.push(job.followUp);
      state.pending = undefined;
    }
    await placeBranch(job, state);
    sealHoldout(job);
    if (state.unsaved) return bench.reopen();
    await bench.prepare();
    this.#laid = job.plan.base.tree;
  }

  async #answer(): Promise<Answer> {
    const [job, { state, bench }] = [this.#job, this];
    const [{ supplied, base }, { pending }] = [job.plan, state];
    // A follow-up brings a worker in.
    if (supplied !== undefined && state.follow_ups.length === 0) return suppliedAnswer(bench, supplied);

    const tree = state.attempts.at(-1)?.tree ?? base.tree;
    if (!state.unsaved && this.#laid !== tree) await bench.lay(tree, { forWorker: pending === undefined });
    this.#laid = undefined;
    if (pending !== undefined) return { envelope: pending, worker: {} };
    const prompt = await editPrompt(job.plan, state, bench);
    this.#save({ unsaved: true });
    return workerAnswer(job, bench, state, prompt);
  }

  async #attempt({ envelope, failure, worker }: Answer): Promise<Attempt> {
    const [job, { state, bench }] = [this.#job, this];
    job.phase('checking');
    const options = { skip: bench.workspace.spared, discardsIgnored: true };
    const inspection = await inspect(bench.checkout, Buffer.from(envelope), job.plan.policy, options);
    const { evidence } = inspection;
    evidence.scope = [
      ...evidence.scope.map((reason) => withSetupExplained(reason, options.skip)),
      ...submoduleViolations(inspection),
    ];
    // An attempt that a crash left without its verdict keeps its number.
    if (state.pending !== undefined) state.attempts.pop();
    const attempt = await saveAttempt(job.id, job.plan, state, bench.checkout, inspection.changes);
    state.attempts.push(attempt);

    let outcome = failure ?? decide(evidence);
    if (!failure && needsVerifying(evidence)) {
      this.#save({ unsaved: false, pending: envelope });
      outcome = await this.#verify(attempt.tree, inspection);
    }
    const { summary = '', risks = [], open_questions = [] } = evidence.reading.envelope ?? {};
    const judged: Attempt = {
      ...attempt,
      ...outcome,
      verdict: verdictOf(outcome.exit),
      verifiers: evidence.verification?.runs ?? [],
      account: summary && worker ? { summary, risks, open_questions } : undefined,
    };
    judged.receipt = await writeAttemptReceipt(job, judged, envelope, worker);
    // The verdict is recorded before the branch moves, so that no crash leaves the branch on unjudged work.
    this.#save({
      attempts: state.attempts.with(-1, judged),
      // A tree has no place for a nested repository, nor for an ignored file that a cut-off worker meant to declare.
      unsaved: failure !== undefined || evidence.scope.some(({ code }) => NOT_IN_TREE.has(code)),
      pending: undefined,
      tip: judged.verdict === 'passed' ? judged.commit : state.tip,
    });
    if (judged.verdict === 'passed') await placeBranch(job, state);
    return judged;
  }

  async #verify(tree: string, inspection: Inspection): Promise<Outcome> {
    const job = this.#job;
    await noteCaveats(job, this.bench, inspection);
    await gatherEvidence(job, this.bench, tree, inspection);
    const { exit, reasons } = decide(inspection.evidence);
    const { runs = [] } = inspection.evidence.verification ?? {};
    if (runs.every(succeeded)) return { exit, reasons };
    this.#onBase ??= await explainFailure(job, this.bench);
    return { exit, reasons: [...reasons, this.#onBase] };
  }

  #save(changes: Partial<EditState>): void {
    writeEditState(this.#job.id, { ...this.state, ...changes });
    Object.assign(this.state, changes);
  }
}

const NOT_IN_TREE = new Set(['nested_repository', 'submodule_edit', 'special_file', 'unreadable']);
