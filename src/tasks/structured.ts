import type * as z from 'zod';
import { describeIssues } from '../../base/json.ts';
import { Exit } from '../../base/outcome.ts';
import type { Turn } from '../agy/index.ts';
import type { Job } from '../job/job.ts';
import { capped } from '../render/text.ts';
import type { PromptPlan } from './planner.ts';
import type { TextOutcome } from './task.ts';
import { converse, type TurnOptions, turnOf, unfenced } from './turns.ts';

export type Checked<T> = { value: T } | { faults: string[] };
export type Checker<T> = (value: unknown) => Checked<T>;

export function checkerOf<T>(schema: z.ZodType<T>): Checker<T> {
  return (value) => {
    const parsed = schema.safeParse(value);
    return parsed.success ? { value: parsed.data } : { faults: describeIssues(parsed.error) };
  };
}

/** Asks for an answer of a given shape. One that does not fit goes back once, with the faults. */
export async function converseStructured<T>(
  job: Job<PromptPlan>,
  options: TurnOptions,
  check: Checker<T>,
): Promise<{ value: T } | { refusal: TextOutcome }> {
  const first = await converse(job, options);
  const checked = checkTurn(first, check);
  if ('value' in checked) return checked;
  const faults = capped(checked.faults).map((fault) => `- ${fault.slice(0, 500)}`);
  const prompt = `Your answer does not fit the schema:\n${faults.join('\n')}\n\nGive the whole answer again, corrected.`;
  const second = await turnOf(job, prompt, { ...options, conversation: first.conversation, phase: 'correcting' });
  const rechecked = checkTurn(second, check);
  if ('value' in rechecked) return rechecked;
  const reasons = capped(rechecked.faults).map((message) => ({ code: 'schema_mismatch', message }));
  const response = second.structured === undefined ? second.response : JSON.stringify(second.structured, null, 2);
  return { refusal: { exit: Exit.envelope, reasons, response } };
}

function checkTurn<T>({ structured, response }: Turn, check: Checker<T>): Checked<T> {
  try {
    return check(structured ?? JSON.parse(unfenced(response)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { faults: ['The answer is not JSON.'] };
  }
}
