import { quote } from 'shell-quote';
import { usageError } from '../../base/outcome.ts';
import type { ProcessRequest } from '../../base/process/run.ts';
import { plural } from '../render/text.ts';
import { answerSchema } from './answer-schema.ts';
import { confineAgy } from './confinement.ts';
import { agyEnvironment } from './environment.ts';
import { permissionFlags } from './permissions.ts';
import type { TurnRequest } from './turn.ts';

/** agy drops all past 191,986 bytes and still reports success, so we stay well short of that. */
export const PROMPT_LIMIT_BYTES = 160_000;

const DEFAULT_TIMEOUT_MS = 24 * 60 * 60 * 1000;
/** agy's own limit leaves out its start-up, which has taken 28 s. */
const STARTUP_ALLOWANCE_MS = 60_000;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How to start agy for a turn. Throws a `Failure` for a request that agy would mangle or could not be held to. */
export function invocation(bin: string, request: TurnRequest, build: { settingsFlag: boolean }): ProcessRequest {
  const { prompt, cwd, mark, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  checkPrompt(prompt);
  const limitMs = Math.min(Math.max(timeoutMs, 1000), LONGEST_TIMER_MS - STARTUP_ALLOWANCE_MS);
  const values = {
    '--input-format': 'stream-json',
    '--output-format': 'stream-json',
    '--add-dir': cwd,
    '--print-timeout': `${Math.ceil(limitMs / 1000)}s`,
    '--model': request.model,
    '--effort': request.effort,
    '--conversation': request.conversation,
    '--json-schema': answerSchema(request),
  };
  const flags = [
    ...Object.entries(values).flatMap(([flag, value]) => (value ? [flag, value] : [])),
    '--disable-slash-commands',
    ...permissionFlags(request, build),
  ];
  const confined = request.sandbox && confineAgy(bin, request, request.sandbox);
  return {
    argv: [...(request.wrapper ?? []), confined?.bin ?? bin, ...flags],
    cwd,
    env: agyEnvironment(request.env),
    input: `${JSON.stringify({ event: 'user', message: { content: prompt } })}\n`,
    timeoutMs: limitMs + Math.min(2 * limitMs, STARTUP_ALLOWANCE_MS),
    sandbox: confined?.sandbox,
    mark,
  };
}

function checkPrompt(prompt: string): void {
  if (prompt.trim() === '') throw usageError('empty_prompt', 'The prompt is empty. Say what agy should do.');
  const bytes = Buffer.byteLength(prompt);
  if (bytes <= PROMPT_LIMIT_BYTES) return;
  throw usageError(
    'prompt_too_large',
    `The prompt has ${plural(bytes, 'byte')} and the limit is ${plural(PROMPT_LIMIT_BYTES, 'byte')}, ` +
      'because agy cuts long prompts silently. Put the bulk in a file, and name that file in the task.',
  );
}

/** The shell command with which a person carries on a conversation in agy itself. */
export function resumeCommand(conversation: string): string {
  return quote(['agy', '--conversation', conversation]);
}
