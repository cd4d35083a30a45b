import type * as z from 'zod';
import { Exit, Failure, type Outcome, type Reason } from '../../base/outcome.ts';
import { summariseIssues } from '../../gate/grounding/index.ts';
import type { Turn, TurnRequest } from '../agy/index.ts';

/** agy, as a job provides it: confined, within the concurrency limit, and under the job's deadline. */
export interface Worker {
  /** The snapshot, or an empty folder. */
  folder: string;
  shell?: boolean;
  persona?: string;
  /** Whether the user chose the model that answers when none is named. */
  hasChosenModel: boolean;
  ask(request: Pick<TurnRequest, 'prompt' | 'schema' | 'model'>): Promise<Outcome & Pick<Turn, 'structured' | 'model'>>;
  models(): Promise<string[]>;
}

export interface Question<T> {
  prompt: string;
  /** What the model is asked for. */
  schema: z.ZodType;
  /** What is accepted from it, which may be less. */
  accepted: z.ZodType<T>;
}

export interface Reply<T> extends Outcome {
  /** Who answered, for `reported_by`. */
  model: string;
  answer?: T;
  note?: string;
}

/** Every further prompt would meet these too. */
export const LASTING: Exit[] = [Exit.quota, Exit.signedOut, Exit.usage, Exit.prerequisite, Exit.cancelled];

/** One model, asked any number of questions. */
export class Reviewer {
  readonly #worker: Worker;
  readonly #model: string | undefined;
  #lasting?: Outcome;

  constructor(worker: Worker, model: string | undefined) {
    this.#worker = worker;
    this.#model = model;
  }

  /** A refusal by a content filter is tried once more on another family, unless the caller named the model. */
  async ask<T>(question: Question<T>): Promise<Reply<T>> {
    const reply = await this.#askModel(question, this.#model);
    const isNamed = this.#model !== undefined || this.#worker.hasChosenModel;
    if (isNamed || !reply.reasons.some(({ code }) => code === 'content_filtered')) return reply;
    const refusing = reply.model === 'agy' ? 'gemini' : familyOf(reply.model);
    const other = (await this.#worker.models().catch(() => [])).find((slug) => familyOf(slug) !== refusing);
    if (!other) return reply;
    const note = `A content filter refused the default model, so ${other} was asked instead.`;
    return { ...(await this.#askModel(question, other)), note };
  }

  async #askModel<T>({ prompt, schema, accepted }: Question<T>, slug: string | undefined): Promise<Reply<T>> {
    if (this.#lasting) return { ...this.#lasting, model: slug ?? 'agy' };
    const { exit, reasons, structured, ...turn } = await this.#worker.ask({ prompt, schema, model: slug });
    const model = slug ?? turn.model ?? 'agy';
    if (LASTING.includes(exit)) this.#lasting = { exit, reasons };
    if (exit !== Exit.passed) return { exit, reasons, model };
    const { data, error } = accepted.safeParse(structured);
    if (!error) return { exit, reasons, model, answer: data };
    const cause = structured === undefined ? 'it gave none' : summariseIssues(error);
    const message = `The model did not answer in the form asked for (${cause}). Try again, or with another --model.`;
    return { exit: Exit.workerFailed, reasons: [{ code: 'malformed_answer', message }], model };
  }
}

/**
 * Why some replies hold no answer, each cause once. That makes a result inconclusive, unless nothing was
 * attempted at all: a cancellation, or a fault in the call itself, keeps its own exit.
 */
export function failuresOf(replies: Reply<unknown>[], namesModels = false): Reason[] {
  const isOwnFault = ({ exit }: Outcome): boolean => exit === Exit.usage || exit === Exit.prerequisite;
  const fatal =
    replies.find(({ exit }) => exit === Exit.cancelled) ?? (replies.every(isOwnFault) ? replies[0] : undefined);
  if (fatal?.reasons[0]) throw new Failure(fatal.exit, fatal.reasons[0], fatal.reasons.slice(1));
  const reasons = replies
    .filter(({ answer }) => answer === undefined)
    .flatMap(({ model, reasons }) =>
      reasons.map((reason) => (namesModels ? { ...reason, message: `${model}: ${reason.message}` } : reason)),
    );
  return [...new Map(reasons.map((reason) => [reason.message, reason])).values()];
}

function familyOf(slug: string): string {
  return slug.split('-')[0] ?? slug;
}
