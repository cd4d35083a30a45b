import type * as z from 'zod';
import type { Outcome } from '../../base/outcome.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import type { Usage } from './usage.ts';

/**
 * `edit` changes files in `cwd`, and `read` only reads them. `web` searches and fetches the web, and `image` makes
 * pictures. `none` is for text, and has no tool. Only `edit` has a shell, and only in the sandbox.
 */
export type Access = 'edit' | 'read' | 'web' | 'image' | 'none';

export interface Progress {
  conversation?: string;
  /** Such as "editing src/a.ts". It holds the model's text, so escape it wherever it is shown. */
  step?: string;
  /** This turn so far. */
  usage: Usage;
}

export interface TurnRequest {
  prompt: string;
  cwd: string;
  access: Access;
  /** In place of this process's own. */
  env?: NodeJS.ProcessEnv;
  /** Gives a `read` turn a shell, in the sandbox only. */
  shell?: boolean;
  /** A command that is given agy's command line as its arguments, and ends by running it. */
  wrapper?: string[];
  /** Where agy keeps its conversations. Without one, they are gone after the turn. */
  geminiFolder?: string;
  /** Leaves agy its default agent, for a conversation that a person will take up. */
  defaultAgent?: boolean;
  /** Sent reduced to the keywords that agy is known to take, so the caller validates the answer. */
  schema?: z.core.$ZodType;
  /** A user's own JSON Schema, in place of `schema`. It is reduced in the same way. */
  jsonSchema?: object;
  model?: string;
  effort?: string;
  conversation?: string;
  /** The prompt carries its whole context, so the turn may go on if agy has lost `conversation`. */
  standsAlone?: boolean;
  /** The caller's reach, to which agy's own needs are added. Absent means that the sandbox is off. */
  sandbox?: SandboxPolicy;
  /** When its reason is a `Failure`, the turn has that outcome. Any other reason is a cancellation. */
  signal?: AbortSignal;
  /** agy's own time limit, by default 24 hours. A deadline that may move belongs in `signal`. */
  timeoutMs?: number;
  /** Stops agy after so long without output. It is silent while it thinks, so there is no default. */
  idleMs?: number;
  /** Lets `killFamily({ mark })` find survivors, should this process die first. */
  mark?: string;
  /** First called as soon as agy names the conversation. */
  onProgress?(progress: Progress): void;
  /** Raw lines of stdout and stderr, bounded in length and in total. */
  onTranscript?(line: string): void;
}

export interface Turn extends Outcome {
  conversation?: string;
  /** agy answered in another conversation than the one asked for. */
  conversationLost: boolean;
  response: string;
  /** Unvalidated, and absent when the model ignored the schema. */
  structured?: unknown;
  /** Of this turn alone. */
  usage: Usage;
  model?: string;
  /** Real, absolute paths that agy's file tools wrote. What its shell wrote is not here: ask git. */
  writes: string[];
  /** The addresses that the stream shows to have been fetched. */
  fetched: string[];
}
