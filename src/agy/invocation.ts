import { quote } from 'shell-quote';
import { usageError } from '../../base/outcome.ts';
import type { ProcessRequest } from '../../base/process/run.ts';
import { pathInside } from '../../base/sandbox/plain-path.ts';
import { plural } from '../render/text.ts';
import { answerSchema } from './answer-schema.ts';
import { confineAgy } from './confinement.ts';
import type { Agy } from './find.ts';
import type { AgyHome } from './home.ts';
import type { TurnRequest } from './turn.ts';

/** agy drops all past 191,986 bytes and still reports success, so we stay well short of that. */
export const PROMPT_LIMIT_BYTES = 160_000;

const DEFAULT_TIMEOUT_MS = 24 * 60 * 60 * 1000;
/** agy's own limit leaves out its start-up, which has taken 28 s. */
const STARTUP_ALLOWANCE_MS = 60_000;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How to start agy for a turn. Throws a `Failure` for a request that agy would mangle. */
export function invocation(agy: Agy, request: TurnRequest, home: AgyHome, permissionFlags: string[]): ProcessRequest {
  const { prompt, cwd, mark, sandbox, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  checkPrompt(prompt);
  const limitMs = Math.min(Math.max(timeoutMs, 1000), LONGEST_TIMER_MS - STARTUP_ALLOWANCE_MS);
  const values = {
    '--input-format': 'stream-json',
    '--output-format': 'stream-json',
    '--add-dir': cwdInside(request),
    '--print-timeout': `${Math.ceil(limitMs / 1000)}s`,
    '--model': request.model,
    '--effort': request.effort,
    '--conversation': request.conversation,
    '--json-schema': answerSchema(request),
  };
  const flags = [
    ...Object.entries(values).flatMap(([flag, value]) => (value ? [flag, value] : [])),
    '--disable-slash-commands',
    ...permissionFlags,
  ];
  const reach = request.access === 'edit' ? 'writable' : 'readable';
  const policy = sandbox && { ...sandbox, [reach]: [...(sandbox[reach] ?? []), cwd] };
  return {
    argv: [...(request.wrapper ?? []), agy.bin, ...flags],
    cwd,
    ...confineAgy(agy, home, { env: request.env, sandbox: policy }),
    input: `${JSON.stringify({ event: 'user', message: { content: prompt } })}\n`,
    timeoutMs: limitMs + Math.min(2 * limitMs, STARTUP_ALLOWANCE_MS),
    mark,
  };
}

/** The turn's folder, as agy sees it. */
export function cwdInside({ cwd, sandbox }: Pick<TurnRequest, 'cwd' | 'sandbox'>): string {
  return sandbox?.workspace === cwd ? pathInside(cwd) : cwd;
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
