import pLimit from 'p-limit';
import * as z from 'zod';
import { Exit, PASSED } from '../../../base/outcome.ts';
import type { Job } from '../../job/job.ts';
import { capped } from '../../render/text.ts';
import type { TextOutcome } from '../task.ts';
import { deliver, followUpOf, textOf, turnOf, unfenced } from '../turns.ts';
import { compare, type Difference } from './compare.ts';
import { inPlaceOf } from './parts.ts';
import type { TranslatePlan } from './plan.ts';
import { partPrompt } from './prompt.ts';
import { withSecrets } from './secrets.ts';

export interface TranslateOutcome extends TextOutcome {
  differences?: Difference[];
}

const StateSchema = z.object({
  /** Set while some part lacks the answer to this request, so that `resume` asks only for the rest. */
  unfinished: z.object({ follow_up: z.string().optional(), done: z.array(z.int()) }).optional(),
  parts: z.record(z.string(), z.object({ text: z.string(), conversation: z.string().optional() })),
});

export async function runTranslation(job: Job<TranslatePlan>): Promise<TranslateOutcome> {
  const { parts, terms, strict, newline, secrets = {} } = job.plan;
  const redacted = { source: parts.map(({ text }) => text).join(''), translation: await translateParts(job) };
  const found = compare(redacted.source, redacted.translation, terms);
  const { text: translation, lacking } = withSecrets(redacted, secrets, found);
  const differences = [...lacking, ...found];
  const described = differences.map(({ kind, line, message }) => ({
    code: `${kind}_changed`,
    message: `Line ${line}: ${message}`,
  }));
  const response = translation.trimEnd();
  if (strict && differences.length > 0) return { exit: Exit.claims, reasons: described, response, differences };
  for (const message of capped(
    described.map((each) => each.message),
    200,
  ))
    job.note(message);
  return deliver(job, { ...PASSED, response, differences }, translation.replaceAll('\n', newline));
}

async function translateParts(job: Job<TranslatePlan>): Promise<string> {
  const { parts, worker } = job.plan;
  const request = await followUpOf(job);
  const state = job.recall(StateSchema) ?? { parts: {} };
  const done = (state.unfinished?.follow_up === request && state.unfinished?.done) || [];
  const failures: unknown[] = [];

  const translatePart = async (source: string, index: number): Promise<void> => {
    const earlier = state.parts[index];
    const prompt = partPrompt(
      job.plan,
      source,
      request === undefined ? undefined : { earlier: earlier?.text, request },
    );
    const phase = `translating ${index + 1} of ${parts.length}`;
    const turn = await turnOf(job, prompt, { phase, conversation: earlier?.conversation, standsAlone: true });
    const answer = textOf(turn).replaceAll('\r\n', '\n');
    const text = source.trimStart().startsWith('```') ? answer : textOf({ response: unfenced(answer) });
    state.parts[index] = { text, conversation: turn.conversation };
    done.push(index);
    job.remember({ parts: state.parts, unfinished: { follow_up: request, done } });
  };

  await pLimit(worker.concurrency).map(parts, async ({ text, verbatim }, index) => {
    if (verbatim || text.trim() === '' || done.includes(index) || failures.length > 0) return;
    await translatePart(text, index).catch((error: unknown) => failures.push(error));
  });
  if (failures.length > 0) throw failures[0];
  job.remember({ parts: state.parts });
  return parts
    .map(({ text }, index) => (state.parts[index] ? inPlaceOf(text, state.parts[index].text) : text))
    .join('');
}
