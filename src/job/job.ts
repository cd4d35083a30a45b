import { join } from 'node:path';
import type * as z from 'zod';
import { Failure, type Outcome, outcomeOf, outcomeOfAbort } from '../../base/outcome.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import { versionFilesFor } from '../../base/sandbox/toolchains.ts';
import {
  type Agy,
  addUsage,
  currentAgy,
  geminiFolderIn,
  runTurn,
  type Turn,
  type TurnRequest,
  type Usage,
} from '../agy/index.ts';
import { withReach } from '../config/reach.ts';
import { stateFolder } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
import { quietly, writeStored } from '../state/stored.ts';
import type { Journal } from './journal.ts';
import type { JobPlan } from './plan.ts';
import type { JobRecord } from './record.ts';
import { jobFile, jobFolder, readJobFile, updateRecord } from './store.ts';

/** A turn as a kind of job asks for it. `phase` names it for watchers, and `model` overrides the plan's. */
export type Question = Omit<
  TurnRequest,
  'geminiFolder' | 'signal' | 'mark' | 'idleMs' | 'onProgress' | 'onTranscript'
> & {
  phase?: string;
};

const FALLS_BACK_ON = new Set(['quota_exhausted', 'content_filtered']);

/** A running job, as its kind sees it. */
export class Job<Plan extends JobPlan = JobPlan> {
  readonly id: string;
  /** The job's own folder, for any further files that its kind keeps. */
  readonly folder: string;
  readonly plan: Plan;
  readonly signal: AbortSignal;
  readonly mark: string;
  readonly journal: Journal;
  /** The text given to `continue`. */
  readonly followUp?: string;
  /** Whether this run carries on from one that was cut short. */
  readonly resumed: boolean;
  readonly notes: string[];
  /** The latest conversation. It is recorded as soon as agy names it, so that it survives a crash. */
  conversation?: string;
  usage: Usage;
  readonly #turns = { waiting: 0, running: 0 };
  #fellBack = false;

  constructor(record: JobRecord, plan: Plan, signal: AbortSignal, journal: Journal) {
    this.id = record.job;
    this.folder = jobFolder(record.job);
    this.plan = plan;
    this.signal = signal;
    this.mark = record.mark;
    this.journal = journal;
    this.followUp = record.follow_up;
    this.resumed = record.resumed ?? false;
    this.notes = [...plan.worker.notes];
    this.conversation = record.conversation_id;
    this.usage = record.usage;
  }

  get isQueued(): boolean {
    return this.#turns.waiting > 0 && this.#turns.running === 0;
  }

  phase(phase: string, step?: string): void {
    this.journal.update({ phase, step });
  }

  /** Once the job is being stopped, that is the cause of any unexpected error: Ctrl-C reaches git too. */
  outcomeOf(error: unknown): Outcome {
    return error instanceof Failure || !this.signal.aborted ? outcomeOf(error) : outcomeOfAbort(this.signal.reason);
  }

  /** Something that the user should know, shown with the result. */
  note(text: string): void {
    if (this.notes.includes(text)) return;
    this.notes.push(text);
    this.journal.log(text);
  }

  /** What the kind last gave to `remember`, in this run or an earlier one. */
  recall<T>(schema: z.ZodType<T>): T | undefined {
    return readJobFile(this.id, 'state.json', schema);
  }

  remember(state: unknown): void {
    writeStored(jobFile(this.id, 'state.json'), state);
  }

  /** Completes a policy with what every job hides and the user allows, or gives `undefined` with the sandbox off. */
  sandbox(policy: SandboxPolicy): SandboxPolicy | undefined {
    const { repo, worker } = this.plan;
    if (!worker.sandbox) return undefined;
    const checkout = repo === undefined ? [] : [repo];
    const hidden = [...(policy.hidden ?? []), ...checkout];
    const beside = [...(policy.beside ?? []), ...checkout.flatMap(versionFilesFor)];
    return withReach({ ...policy, hidden, beside }, worker.sandbox);
  }

  agy(): Promise<Agy> {
    return currentAgy();
  }

  /** One agy turn, within the limit on concurrent runs. Several may be asked at once. */
  async ask(question: Question): Promise<Turn> {
    const { model, effort, fallback_model } = this.plan.worker;
    if (question.model !== undefined) return this.#turn(question);
    if (this.#fellBack) return this.#turn({ ...question, model: fallback_model });
    const turn = await this.#turn({ ...question, model, effort });
    const cause = turn.reasons.find(({ code }) => FALLS_BACK_ON.has(code));
    if (!cause || fallback_model === undefined) return turn;
    this.#fellBack = true;
    this.note(`Changed to the fallback model ${fallback_model} (${cause.code}).`);
    const retry = await this.ask(question);
    return { ...retry, writes: [...turn.writes, ...retry.writes] };
  }

  async #turn({ phase = 'working', ...request }: Question): Promise<Turn> {
    const agy = await this.agy();
    const seat = await this.#takeSeat();
    this.#turns.running++;
    try {
      this.phase(phase);
      const turn = await runTurn(agy, {
        ...request,
        geminiFolder: geminiFolderIn(this.folder),
        signal: this.signal,
        mark: this.mark,
        idleMs: this.plan.worker.idle_ms,
        onTranscript: (line) => this.journal.transcript(line),
        onProgress: ({ conversation, step, usage }) => {
          this.#join(conversation);
          this.journal.update({ phase, ...(step && { step }), tokens: this.usage.total_tokens + usage.total_tokens });
        },
      });
      this.#join(turn.conversation);
      this.usage = addUsage(this.usage, turn.usage);
      this.journal.update({ tokens: this.usage.total_tokens });
      return { ...turn, model: turn.model ?? request.model };
    } finally {
      this.#turns.running--;
      seat.release();
    }
  }

  async #takeSeat(): Promise<Lock> {
    const folder = stateFolder('seats');
    const seats = Array.from({ length: this.plan.worker.concurrency }, (_, seat) => join(folder, String(seat)));
    this.#turns.waiting++;
    try {
      return await Lock.wait(seats, this.signal, () => this.isQueued && this.phase('queued'));
    } finally {
      this.#turns.waiting--;
    }
  }

  #join(conversation: string | undefined): void {
    if (!conversation || conversation === this.conversation) return;
    this.conversation = conversation;
    quietly(() => updateRecord(this.id, { conversation_id: conversation }));
  }
}
