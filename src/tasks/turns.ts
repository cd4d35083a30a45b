import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Exit, Failure, type Reason } from '../../base/outcome.ts';
import { REDACTED, redactSecrets } from '../../base/secrets/index.ts';
import type { Turn } from '../agy/index.ts';
import type { Job, Question } from '../job/job.ts';
import { writeDestination } from './output.ts';
import type { PromptPlan } from './planner.ts';
import type { TextOutcome, TextPlan } from './task.ts';

export type TurnOptions = Partial<Omit<Question, 'prompt' | 'cwd' | 'sandbox'>>;

const StateSchema = z.object({ conversation: z.string().optional(), fetched: z.array(z.string()).default([]) });

/** Where agy runs: empty, apart from staged images. */
export function workFolder(job: Job): string {
  const folder = join(job.folder, 'work');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** One turn without a shell or the caller's files. A failed one is thrown. */
export async function turnOf(job: Job, prompt: string, options: TurnOptions = {}): Promise<Turn> {
  const persona = options.conversation && !options.standsAlone ? undefined : job.plan.worker.instructions;
  const turn = await job.ask({
    access: 'none',
    ...options,
    prompt: persona ? `${persona}\n\n${prompt}` : prompt,
    cwd: workFolder(job),
    sandbox: job.sandbox({ writable: [], network: false }),
  });
  const [cause, ...details] = turn.reasons;
  if (turn.exit !== Exit.passed) throw new Failure(turn.exit, cause ?? NO_ANSWER, details);
  return turn;
}

const NO_ANSWER: Reason = { code: 'empty_response', message: 'agy reported success, but gave no answer.' };

export function textOf({ response }: Pick<Turn, 'response'>): string {
  if (response.trim() === '') throw new Failure(Exit.workerFailed, NO_ANSWER);
  return response.replace(/^\s*\n/, '').trimEnd();
}

/** Sends the plan's prompt or, once agy has answered that, the follow-up in the same conversation. */
export async function converse(job: Job<PromptPlan>, options: TurnOptions = {}): Promise<Turn> {
  const followUp = await followUpOf(job);
  const earlier = followUp ? job.recall(StateSchema) : undefined;
  const conversation = earlier?.conversation;
  const turn = conversation
    ? await turnOf(job, `${followUp}\n\nAnswer in the same form as before.`, { ...options, conversation })
    : await turnOf(job, [job.plan.prompt, followUp].filter(Boolean).join('\n\n'), options);
  // What the conversation fetched before is still in the model's view.
  const fetched = [...(earlier?.fetched ?? []), ...turn.fetched];
  job.remember({ conversation: turn.conversation, fetched });
  return { ...turn, fetched };
}

export async function followUpOf(job: Job): Promise<string | undefined> {
  return job.followUp === undefined ? undefined : redactFor(job, job.followUp, 'the follow-up');
}

/** The text as it may be sent. The user is told if `source` held a secret. */
export async function redactFor(job: Job, text: string, source: string): Promise<string> {
  const redacted = await redactSecrets(text);
  if (redacted !== text) job.note(`Secrets in ${source} were sent as ${REDACTED}.`);
  return redacted;
}

/** Writes a passed result to `--output`, if there is one. If that fails, the answer is still in the result. */
export function deliver<Ending extends TextOutcome>(
  job: Job<TextPlan>,
  outcome: Ending,
  content: string | Buffer = `${outcome.response}\n`,
): Ending {
  const wanted = job.plan.output;
  if (!wanted || outcome.exit !== Exit.passed) return outcome;
  try {
    // By the time of a follow-up, the file may hold edits that --force was not given for.
    const output = writeDestination({ ...wanted, force: wanted.force && job.followUp === undefined }, content);
    if (output !== wanted.path) job.note(`${wanted.path} exists, so this answer is in ${output}.`);
    return { ...outcome, output };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...outcome, exit: error.exit, reasons: error.reasons };
  }
}

const UNAVAILABLE = 'UNAVAILABLE:';

/** Gives the model a way to say that it could not look, so that its apology is not taken for an answer. */
export function admitIf(condition: string): string {
  return `If ${condition}, do not guess: answer with one line, "${UNAVAILABLE} " and the reason.`;
}

/** The outcome for an answer that takes up `admitIf`. */
export function admission(response: string, code: string): TextOutcome | undefined {
  if (!response.replace(/^[\s*_`"]+/, '').startsWith(UNAVAILABLE)) return undefined;
  return { exit: Exit.inconclusive, reasons: [{ code, message: 'agy could not open what it was given.' }], response };
}

/** Takes off a code fence that a model has put around its whole answer. */
export function unfenced(answer: string): string {
  const [, fence, language = '', body] =
    /^(`{3,})(json|markdown|md|text|plaintext)?[ \t]*\n(.*)\n\1$/is.exec(answer.trim()) ?? [];
  // An answer may merely start with one code block and end with another.
  const isWrapper = /^m/i.test(language) || !body?.includes(`\n${fence}`);
  return body !== undefined && isWrapper ? body : answer;
}
