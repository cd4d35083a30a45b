import {
  decide,
  Exit,
  type Inspection,
  inspect,
  needsVerifying,
  type Outcome,
  type Reason,
  succeeded,
  verdictOf,
  WorkerEnvelopeSchema,
} from '../../gate/index.ts';
import { AGENT_CONFIG_FOLDERS } from '../agy/index.ts';
import type { Job } from '../job/job.ts';
import { Workspace } from '../workspace/workspace.ts';
import { saveAttempt, writeAttemptReceipt } from './attempt.ts';
import { Bench } from './bench.ts';
import { placeBranch } from './branch.ts';
import { explainFailure, gatherEvidence, noteStaleDependencies, submoduleViolations } from './judge.ts';
import { watchCheckout } from './outside.ts';
import type { EditPlan } from './plan.ts';
import { editPrompt } from './prompt.ts';
import { sealHoldout } from './proofs.ts';
import { type Attempt, type EditState, readEditState, writeEditState } from './state.ts';
import { envelopeFor } from './supplied.ts';

/** What the worker answered, or why it did not. */
interface Answer {
  envelope: string;
  failure?: Outcome;
}

/** One run of an edit job: attempts, until one passes or no repair is left. */
export class EditSession {
  readonly state: EditState;
  readonly bench: Bench;
  readonly #job: Job<EditPlan>;
  #model?: string;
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
      const attempt = await this.#attempt(await this.#answer());
      if (attempt.verdict !== 'rejected' || this.#supplied || earlier.length >= this.#job.plan.repairs) return attempt;
      const stop = this.#reasonToStop(attempt, earlier);
      if (stop) {
        this.#job.note(stop);
        return attempt;
      }
      earlier.push(attempt);
    }
  }

  /** The tree to judge without a worker. A follow-up brings one in. */
  get #supplied(): string | undefined {
    return this.state.follow_ups.length === 0 ? this.#job.plan.supplied : undefined;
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
    const supplied = this.#supplied;
    const tree = supplied ?? state.attempts.at(-1)?.tree ?? job.plan.base.tree;
    if (supplied !== undefined || (!state.unsaved && this.#laid !== tree)) await bench.lay(tree);
    this.#laid = undefined;
    if (state.pending !== undefined) {
      state.attempts.pop();
      return { envelope: state.pending };
    }
    if (supplied !== undefined) return { envelope: await envelopeFor(bench.checkout, supplied) };

    const prompt = await editPrompt(job.plan, state, bench.root);
    this.#save({ unsaved: true });
    const checkoutChanged = job.plan.worker.sandbox ? undefined : await watchCheckout(job.plan.origin);
    const turn = await job.ask({
      phase: state.attempts.at(-1)?.verdict === 'rejected' ? 'repairing' : 'working',
      prompt,
      cwd: bench.root,
      access: 'edit',
      schema: WorkerEnvelopeSchema,
      conversation: job.conversation,
      standsAlone: true,
      sandbox: bench.sandbox({}),
    });
    this.#model = turn.model;
    if (turn.conversationLost)
      job.note('agy had lost the conversation, so the worker started anew with the whole task.');
    const strayWrite = (await checkoutChanged?.()) ?? (await this.#undoGitChanges());
    const failure =
      turn.exit === Exit.strayWrite ? turn : (strayWrite ?? (turn.exit === Exit.passed ? undefined : turn));
    return {
      envelope: JSON.stringify(turn.structured ?? null),
      failure: failure && { exit: failure.exit, reasons: failure.reasons },
    };
  }

  async #attempt({ envelope, failure }: Answer): Promise<Attempt> {
    const [job, { state, bench }] = [this.#job, this];
    job.phase('checking');
    const options = { skip: bench.workspace.spared, discardsIgnored: true };
    const inspection = await inspect(bench.checkout, Buffer.from(envelope), job.plan.policy, options);
    const { evidence } = inspection;
    evidence.scope.push(...submoduleViolations(inspection));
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
      account: summary && !this.#supplied ? { summary, risks, open_questions } : undefined,
    };
    judged.receipt = await writeAttemptReceipt(
      job,
      judged,
      envelope,
      this.#supplied ? undefined : { model: this.#model },
    );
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
    await gatherEvidence(job, this.bench, tree, inspection);
    noteStaleDependencies(job, inspection);
    const { exit, reasons } = decide(inspection.evidence);
    const { runs = [] } = inspection.evidence.verification ?? {};
    if (runs.every(succeeded)) return { exit, reasons };
    this.#onBase ??= await explainFailure(job, this.bench);
    return { exit, reasons: [...reasons, this.#onBase] };
  }

  #reasonToStop(attempt: Attempt, earlier: Attempt[]): string | undefined {
    if (earlier.some(({ tree, exit }) => tree === attempt.tree && exit === attempt.exit)) {
      return 'Repairs stopped early, because the worker repeated an earlier attempt.';
    }
    const lacksProgram = attempt.verifiers.some(({ exit, output }) => exit === 127 && /command not found/.test(output));
    if (lacksProgram && this.#onBase?.code === 'base_also_fails') {
      return 'No repair was tried: a verifier needs a program that is missing, which no edit can supply. Start a new job with --setup.';
    }
    const plantsHooks = attempt.changes.some(({ path }) =>
      AGENT_CONFIG_FOLDERS.some((folder) => path.startsWith(`${folder}/`)),
    );
    if (plantsHooks && !this.#job.plan.worker.sandbox) {
      return 'No repair was tried: the attempt changes agent hooks, which agy would run without a sandbox.';
    }
    return undefined;
  }

  /** Without a sandbox the worker can commit, or break the worktree's link. Its files are judged all the same. */
  async #undoGitChanges(): Promise<Outcome | undefined> {
    const { worktree } = this.bench;
    const intact = worktree.isIntact;
    if (intact && this.#job.plan.worker.sandbox) return undefined;
    await placeBranch(this.#job, this.state);
    await worktree.attach();
    const reason = { code: 'worktree_link_changed', path: '.git', message: 'was removed or redirected by the worker' };
    return intact ? undefined : { exit: Exit.strayWrite, reasons: [reason] };
  }

  #save(changes: Partial<EditState>): void {
    writeEditState(this.#job.id, { ...this.state, ...changes });
    Object.assign(this.state, changes);
  }
}

const NOT_IN_TREE = new Set(['nested_repository', 'submodule_edit', 'special_file', 'unreadable']);
