import * as z from 'zod';
import { Exit, Failure, PASSED, usageError } from '../../base/outcome.ts';
import { copyConversation, geminiFolderIn, resumeCommand, usersGeminiFolder } from '../agy/index.ts';
import { parseRequest } from '../config/load.ts';
import { Planner, type PromptPlan } from './planner.ts';
import { materialRequest, textRequest, words } from './request.ts';
import type { TextOutcome, TextTask } from './task.ts';
import { converse, textOf } from './turns.ts';

const TransferRequestSchema = z
  .strictObject({
    brief: words.optional().describe('The goal, what is done, what was decided and what comes next.'),
    ...materialRequest,
    ...textRequest,
  })
  .omit({ output: true, force: true });

export type TransferRequest = z.infer<typeof TransferRequestSchema>;

export interface TransferOutcome extends TextOutcome {
  /** Opens the conversation in agy itself. */
  resume_command?: string;
}

const OPENING =
  'Work is being handed over to you, and a person will take up this conversation. Do not start the work or use ' +
  'tools yet. Read the brief below, then say in a few lines what the goal is, where it stands and what comes next.';

export const transferTask: TextTask<TransferRequest, PromptPlan, TransferOutcome> = {
  name: 'transfer',
  description: 'Start an agy conversation from a handoff brief, and get the command with which a person resumes it.',
  schema: TransferRequestSchema,

  async plan(given) {
    const request = parseRequest(TransferRequestSchema, given);
    const planner = new Planner(request);
    const brief = request.brief === undefined ? [] : [await planner.redact(request.brief)];
    const paragraphs = [...brief, ...(await planner.material(request))];
    if (paragraphs.length === 0) throw usageError('no_input', 'Give the brief as text, with --input FILE or --stdin.');
    return planner.planPrompt('transfer', brief[0] ?? 'brief', [OPENING, ...paragraphs]);
  },

  async perform(job) {
    const turn = await converse(job, { defaultAgent: true });
    if (!turn.conversation) {
      const message = 'agy named no conversation, so there is nothing to resume.';
      throw new Failure(Exit.workerFailed, { code: 'no_conversation', message });
    }
    copyConversation(turn.conversation, geminiFolderIn(job.folder), usersGeminiFolder());
    return { ...PASSED, response: textOf(turn), resume_command: resumeCommand(turn.conversation) };
  },
};
