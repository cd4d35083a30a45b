import type { Evidence } from '../../gate/evidence.ts';
import { writeReceipt } from '../../gate/receipt.ts';
import { verdictOf } from '../../gate/verdict.ts';
import type { Job } from '../job/job.ts';
import { Workspace } from '../workspace/workspace.ts';
import { accountOf, answerAgain, withRelativePaths } from './account.ts';
import { type Answer, accountIn, suppliedAnswer, workerAnswer } from './answer.ts';
import { earlierWorker, isJudged, presentWorker, receiptFor, receiptPathFor, saveAttempt } from './attempt.ts';
import { Bench } from './bench.ts';
import { placeBranch } from './branch.ts';
import { ruleWithConsent } from './consent.ts';
import { Hearing } from './hearing.ts';
import { sealedHoldout } from './holdout.ts';
import { isUntouched } from './leftovers.ts';
import type { EditPlan } from './plan.ts';
import { editPrompt } from './prompt.ts';
import { needsRepair, reasonNotToRepair } from './repairs.ts';
import { type Attempt, type EditState, readEditState, writeEditState } from './state.ts';

/** Changes that git cannot store, so that the workspace is their only copy. */
const NOT_IN_TREE = new Set(['nested_repository', 'submodule_edit', 'special_file', 'unreadable']);

/** One run of an edit job: attempts, until one passes or no repair is left. */
export class EditSession {
  readonly state: EditState;
  /** Whether this run has given the worker a turn. */
  hasAsked = false;
  readonly #job: Job<EditPlan>;
  #bench?: Bench;

  constructor(job: Job<EditPlan>) {
    this.#job = job;
    this.state = readEditState(job.id);
  }

  async run(): Promise<Attempt> {
    const [job, { state }] = [this.#job, this];
    job.phase('preparing');
    this.#takeUpRequest();
    await placeBranch(job, state);
    const last = state.attempts.at(-1);
    // The verdict stands, and only its report is missing: after `approve`, or a crash.
    if (state.phase === 'settled' && (last?.verdict === 'passed' || last?.verdict === 'held')) return last;

    const bench = await this.#openBench();
    const hearing = new Hearing(job, bench);
    for (const earlier: Attempt[] = []; ; ) {
      const answer = await this.#answer(bench, hearing);
      const hasRepairs = answer.worker !== undefined && earlier.length < job.plan.repairs;
      const canRepair = (tree: string): boolean => hasRepairs && earlier.every((each) => each.tree !== tree);
      const attempt = await this.#attempt(bench, hearing, answer, canRepair);
      if (!needsRepair(attempt) || !hasRepairs) return attempt;
      const stop = reasonNotToRepair(job.plan, attempt, earlier);
      if (stop) {
        job.note(stop);
        return attempt;
      }
      earlier.push(attempt);
    }
  }

  /** Returns the workspace to the pool. If it holds work that no attempt does, it is kept, and this gives its root. */
  async close(): Promise<string | undefined> {
    const [bench, { state }, { worker }] = [this.#bench, this, this.#job.plan];
    if (!bench) return undefined;
    if (state.phase === 'editing') {
      const settle = async (): Promise<void> => {
        if (await isUntouched(bench.checkout, state.attempts, bench.workspace.spared)) this.#save({ phase: 'asking' });
      };
      // In any doubt the workspace is kept.
      await settle().catch(() => {});
    }
    bench.workspace.close();
    if (state.phase === 'editing') return bench.root;
    await bench.worktree.detach();
    bench.workspace.release(worker.pool_size);
    return undefined;
  }

  #takeUpRequest(): void {
    const [{ id, plan, followUp, resumed }, { phase, follow_ups }] = [this.#job, this.state];
    // Recorded before another workspace is leased, whose files must never be taken for the worker's.
    const isEditing = phase === 'editing' && Workspace.isKept(id, plan.origin);
    const isNew = followUp !== undefined && followUp !== follow_ups.at(-1);
    if (isNew || (followUp !== undefined && !resumed) || (phase === 'editing' && !isEditing))
      this.#save({
        phase: isEditing ? 'editing' : 'asking',
        follow_ups: isNew ? [...follow_ups, followUp] : follow_ups,
      });
  }

  async #openBench(): Promise<Bench> {
    sealedHoldout(this.#job);
    const bench = new Bench(this.#job);
    this.#bench = bench;
    await (this.state.phase === 'editing' ? bench.reopen() : bench.prepare());
    return bench;
  }

  /** Puts the work that is to be judged on the bench, and gives the account of it. */
  async #answer(bench: Bench, hearing: Hearing): Promise<Answer> {
    const [job, { state }] = [this.#job, this];
    const { phase, answer, attempts, follow_ups } = state;
    if (phase === 'rechecking') return answerAgain(job.id, job.plan, bench, state);
    // A follow-up brings a worker in.
    if (job.plan.supplied !== undefined && follow_ups.length === 0)
      return suppliedAnswer(bench, attempts.at(-1)?.tree ?? job.plan.supplied);
    if (phase === 'judging' && answer) {
      await bench.lay(answer.tree);
      return { ...accountIn(answer.envelope), worker: {} };
    }
    // The base is run first: it shows faults of the terms before any token is spent, and the prompt says what fails.
    const baseline = await (phase === 'editing' ? hearing.knownBaseline() : hearing.workableBaseline());
    if (phase !== 'editing') await bench.lay(attempts.at(-1)?.tree ?? job.plan.base.tree, { forWorker: true });
    const prompt = await editPrompt(job.plan, state, bench, baseline);
    this.#save({ phase: 'editing' });
    this.hasAsked = true;
    return workerAnswer(job, bench, state, prompt);
  }

  async #attempt(
    bench: Bench,
    hearing: Hearing,
    answer: Answer,
    canRepair: (tree: string) => boolean,
  ): Promise<Attempt> {
    const [job, { state }, { envelope, reading, failure, worker }] = [this.#job, this, answer];
    job.phase('checking');
    const inspection = await hearing.inspect(reading);
    const isRecheck = state.phase === 'rechecking';
    const last = state.attempts.at(-1);
    // An attempt that was left without its verdict keeps its number.
    const isRepeat = (isRecheck || state.phase === 'judging') && last && !isJudged(last);
    const earlier = isRepeat ? state.attempts.slice(0, -1) : state.attempts;
    const attempt = await saveAttempt(job.id, job.plan, earlier, bench.checkout, inspection);
    // A cut-off worker may have meant to declare an ignored file.
    const isWhole = !failure && !inspection.scope.some(({ code }) => NOT_IN_TREE.has(code));
    const isWorkers = worker !== undefined || (isRecheck && (state.answer ?? last?.account) !== undefined);
    if (isRecheck) attempt.review = last?.review;
    this.#save({
      attempts: [...earlier, attempt],
      phase: isRecheck ? 'rechecking' : isWhole ? 'judging' : 'editing',
      answer:
        isWhole && isWorkers ? { tree: attempt.tree, envelope: withRelativePaths(answer, bench.root) } : state.answer,
    });

    const circumstances = { previous: earlier.at(-1), canRepair: canRepair(attempt.tree) };
    const ruled = failure
      ? { ...failure, verdict: verdictOf(failure.exit) }
      : await this.#rule(await hearing.evidence(attempt.tree, inspection, circumstances), attempt, earlier);
    const judged: Attempt = { ...attempt, ...ruled, account: isWorkers ? accountOf(reading) : undefined };
    const maker = await (worker ? presentWorker(job, worker.model) : earlierWorker(earlier));
    judged.receipt = receiptPathFor(job.id, judged.attempt);
    await writeReceipt(judged.receipt, await receiptFor(job, judged, envelope, maker));
    // The verdict is recorded before the branch moves, so that no crash leaves the branch on unjudged work.
    this.#save({
      attempts: [...earlier, judged],
      phase: isWhole ? 'settled' : 'editing',
      tip: judged.verdict === 'passed' ? judged.commit : state.tip,
    });
    if (judged.verdict === 'passed') await placeBranch(job, state);
    return judged;
  }

  async #rule(evidence: Evidence, attempt: Attempt, earlier: Attempt[]): Promise<Partial<Attempt>> {
    const { plan } = this.#job;
    if (!plan.review) return ruleWithConsent(plan, attempt.tree, evidence, earlier);
    const { withReview } = await import('./review.ts');
    const { review, reviewed } = await withReview(this.#job, this.state, attempt, evidence);
    return { ...(await ruleWithConsent(plan, attempt.tree, reviewed, earlier)), review };
  }

  #save(changes: Partial<EditState>): void {
    writeEditState(this.#job.id, { ...this.state, ...changes });
    Object.assign(this.state, changes);
  }
}
