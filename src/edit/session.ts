import { rule } from '../../gate/judgement.ts';
import { verdictOf } from '../../gate/verdict.ts';
import type { Job } from '../job/job.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type Answer, accountIn, suppliedAnswer, workerAnswer } from './answer.ts';
import { saveAttempt, writeAttemptReceipt } from './attempt.ts';
import { Bench } from './bench.ts';
import { placeBranch } from './branch.ts';
import { Hearing } from './hearing.ts';
import { sealedHoldout } from './holdout.ts';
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
    const hearing = new Hearing(this.#job, this.bench);
    const earlier: Attempt[] = [];
    for (;;) {
      const answer = await this.#answer(hearing);
      const hasRepair = answer.worker !== undefined && earlier.length < this.#job.plan.repairs;
      const attempt = await this.#attempt(
        hearing,
        answer,
        (tree) => hasRepair && earlier.every((each) => each.tree !== tree),
      );
      if (attempt.verdict !== 'rejected' || !hasRepair) return attempt;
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
    sealedHoldout(job);
    if (state.unsaved) return bench.reopen();
    await bench.prepare();
  }

  async #answer(hearing: Hearing): Promise<Answer> {
    const [job, { state, bench }] = [this.#job, this];
    const [{ supplied, base }, { pending }] = [job.plan, state];
    // A follow-up brings a worker in.
    if (supplied !== undefined && state.follow_ups.length === 0) return suppliedAnswer(bench, supplied);

    const tree = state.attempts.at(-1)?.tree ?? base.tree;
    if (pending !== undefined) {
      await bench.lay(tree);
      return { ...accountIn(pending), worker: {} };
    }
    // The base is run first: it shows faults of the terms before any token is spent, and the prompt says what fails.
    const baseline = await (state.unsaved ? hearing.knownBaseline() : hearing.workableBaseline());
    if (!state.unsaved) await bench.lay(tree, { forWorker: true });
    const prompt = await editPrompt(job.plan, state, bench, baseline);
    this.#save({ unsaved: true });
    return workerAnswer(job, bench, state, prompt);
  }

  async #attempt(
    hearing: Hearing,
    { envelope, reading, failure, worker }: Answer,
    canRepair: (tree: string) => boolean,
  ): Promise<Attempt> {
    const [job, { state, bench }] = [this.#job, this];
    job.phase('checking');
    const inspection = await hearing.inspect(reading);
    // An attempt that a crash left without its verdict keeps its number.
    if (state.pending !== undefined) state.attempts.pop();
    const previous = state.attempts.at(-1);
    const attempt = await saveAttempt(job.id, job.plan, state, bench.checkout, inspection.changes);
    state.attempts.push(attempt);
    // A tree has no place for a nested repository, nor for an ignored file that a cut-off worker meant to declare.
    const unsaved = failure !== undefined || inspection.scope.some(({ code }) => NOT_IN_TREE.has(code));
    if (!unsaved) this.#save({ unsaved, pending: envelope });

    const ruled = failure
      ? { ...failure, verdict: verdictOf(failure.exit) }
      : rule(await hearing.evidence(attempt.tree, inspection, { previous, canRepair: canRepair(attempt.tree) }));
    const judged: Attempt = { ...attempt, ...ruled, account: worker && accountOf(reading) };
    judged.receipt = await writeAttemptReceipt(job, judged, envelope, worker);
    // The verdict is recorded before the branch moves, so that no crash leaves the branch on unjudged work.
    this.#save({
      attempts: state.attempts.with(-1, judged),
      unsaved,
      pending: undefined,
      tip: judged.verdict === 'passed' ? judged.commit : state.tip,
    });
    if (judged.verdict === 'passed') await placeBranch(job, state);
    return judged;
  }

  #save(changes: Partial<EditState>): void {
    writeEditState(this.#job.id, { ...this.state, ...changes });
    Object.assign(this.state, changes);
  }
}

function accountOf({ envelope }: Answer['reading']): Attempt['account'] {
  if (!envelope) return undefined;
  const { summary, risks, open_questions, files_changed } = envelope;
  const whys = files_changed.flatMap(({ path, why }) => (why ? [[path, why] as const] : []));
  return { summary, risks, open_questions, whys: whys.length > 0 ? Object.fromEntries(whys) : undefined };
}

const NOT_IN_TREE = new Set(['nested_repository', 'submodule_edit', 'special_file', 'unreadable']);
