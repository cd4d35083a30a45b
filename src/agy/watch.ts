import { Exit, Failure, type Outcome, outcomeOf, outcomeOfAbort } from '../../base/outcome.ts';
import type { ProcessResult } from '../../base/process/run.ts';
import { classify, endedAtDenial } from './classify.ts';
import { knownFailure } from './failures.ts';
import { cwdInside, LONGEST_TIMER_MS } from './invocation.ts';
import { unconfinedShell } from './permissions.ts';
import { keyRemover } from './redaction.ts';
import { Diagnostics } from './stream/diagnostics.ts';
import { Digest } from './stream/digest.ts';
import { type AgyEvent, parseEvent } from './stream/events.ts';
import { Lines } from './stream/lines.ts';
import { describeStep } from './stream/tools.ts';
import { boundedTranscript } from './stream/transcript.ts';
import type { Turn, TurnRequest } from './turn.ts';
import { Writes } from './writes.ts';

const EVENT_LIMIT_BYTES = 16 * 1024 * 1024;
const STDERR_LINE_LIMIT_BYTES = 8 * 1024;
/** Before 1.5.5, agy could stay alive after its result. */
const LINGER_MS = 5000;
const CONVERSATION_NOT_FOUND = /^warning: conversation ".*" not found/;

/** Follows one agy process: reports its progress, says when to stop it, and gives the turn that it made. */
export class Watch {
  readonly #request: TurnRequest;
  readonly #shellIsUnpinned: boolean;
  readonly #writes: Writes;
  readonly #transcribe?: (line: string) => void;
  readonly #digest = new Digest();
  readonly #diagnostics = new Diagnostics();
  readonly #withoutKey: (line: string) => string;
  readonly #stdout = new Lines(EVENT_LIMIT_BYTES, (line, whole) => this.#onStdoutLine(this.#withoutKey(line), whole));
  readonly #stderr = new Lines(STDERR_LINE_LIMIT_BYTES, (line) => this.#onStderrLine(this.#withoutKey(line)));
  readonly #stopper = new AbortController();
  readonly #idleTimer?: NodeJS.Timeout;
  #lingerTimer?: NodeJS.Timeout;
  /** Set when we stop agy, since what it says from then on is only about being stopped. The first cause wins. */
  #outcome?: Outcome;
  #conversationLost = false;
  #step?: string;

  constructor(request: TurnRequest, { settingsFlag, gemini }: { settingsFlag: boolean; gemini: string }) {
    const { idleMs, signal, onTranscript } = request;
    this.#request = request;
    this.#shellIsUnpinned = !settingsFlag && !request.sandbox;
    this.#writes = new Writes(request, gemini);
    this.#withoutKey = keyRemover(request.env);
    this.#transcribe = onTranscript && boundedTranscript(onTranscript);
    if (idleMs) this.#idleTimer = setTimeout(() => this.#onIdle(idleMs), Math.min(idleMs, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', this.#onAbort);
    if (signal?.aborted) this.#onAbort();
  }

  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  /** What agy said, if it ended before it did anything. It is then safe to start it again. */
  get refusal(): string {
    return this.#outcome || this.#digest.conversation
      ? ''
      : `${this.#diagnostics.text()}\n${this.#digest.result?.error ?? ''}`;
  }

  readonly onStdout = (chunk: Buffer): void => this.#read(this.#stdout, chunk);
  readonly onStderr = (chunk: Buffer): void => this.#read(this.#stderr, chunk);

  finish({ exitCode, stopped }: ProcessResult): Turn {
    this.#stdout.flush();
    this.#stderr.flush();
    const digest = this.#digest;
    const stderr = this.#diagnostics.text();
    const ending =
      this.#outcome ?? (stopped === 'timeout' ? knownFailure('timed_out') : classify(digest, stderr, exitCode));
    const { written, strays } = this.#writes.finish({ denied: endedAtDenial(digest, stderr) });
    return {
      exit: strays.length > 0 ? Exit.strayWrite : ending.exit,
      reasons: [...strays, ...ending.reasons],
      conversation: this.#conversation,
      conversationLost: this.#conversationLost,
      response: digest.response,
      structured: digest.structured,
      usage: digest.usage,
      model: digest.model ?? this.#request.model,
      writes: written,
      fetched: [...digest.fetched],
    };
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#lingerTimer);
    this.#request.signal?.removeEventListener('abort', this.#onAbort);
  }

  /** The conversation to resume. There is none if the turn was stopped because agy had lost the earlier one. */
  get #conversation(): string | undefined {
    return this.#conversationLost && !this.#request.standsAlone ? undefined : this.#digest.conversation;
  }

  #read(lines: Lines, chunk: Buffer): void {
    this.#idleTimer?.refresh();
    lines.add(chunk);
  }

  #onStdoutLine(line: string, whole: boolean): void {
    this.#tell(() => this.#transcribe?.(line));
    const event = whole ? parseEvent(line) : { event: 'unreadable' as const };
    if (event) this.#onEvent(event);
  }

  #onStderrLine(line: string): void {
    this.#tell(() => this.#transcribe?.(line));
    this.#diagnostics.add(line);
    if (this.#request.conversation && CONVERSATION_NOT_FOUND.test(line)) this.#onConversationLost();
  }

  #onEvent(event: AgyEvent): void {
    const { conversation: asked, onProgress } = this.#request;
    const digest = this.#digest;
    digest.add(event);
    if (asked && digest.conversation && digest.conversation !== asked) this.#onConversationLost();
    const shell = this.#shellIsUnpinned && unconfinedShell(event);
    if (shell) this.#stop(shell);
    if (event.event === 'step_update') {
      this.#writes.add(event.step_update);
      this.#step = describeStep(event.step_update, cwdInside(this.#request)) ?? this.#step;
    }
    if (event.event === 'result') this.#lingerTimer ??= setTimeout(() => this.#onLinger(), LINGER_MS);
    this.#tell(() => onProgress?.({ conversation: this.#conversation, step: this.#step, usage: digest.usage }));
  }

  #onConversationLost(): void {
    if (this.#conversationLost) return;
    this.#conversationLost = true;
    if (this.#request.standsAlone) return;
    const message =
      `agy no longer has conversation ${this.#request.conversation}, so it was stopped before it could work ` +
      'without that context. Start again with the whole task.';
    this.#stop(new Failure(Exit.workerFailed, { code: 'conversation_lost', message }));
  }

  #onLinger(): void {
    this.#stop(classify(this.#digest, this.#diagnostics.text(), 0));
  }

  #onIdle(idleMs: number): void {
    if (this.#digest.result) return;
    const message = `agy was silent for ${idleMs / 1000} s and was stopped. It is silent while it thinks, so allow longer.`;
    this.#stop(new Failure(Exit.timedOut, { code: 'idle_timeout', message }));
  }

  readonly #onAbort = (): void => this.#stop(outcomeOfAbort(this.#request.signal?.reason));

  /** A caller's listener runs inside a stream event, where an error, such as a full disk, would end the process. */
  #tell(listener: () => void): void {
    try {
      listener();
    } catch (error) {
      this.#stop(outcomeOf(error));
    }
  }

  #stop(outcome: Outcome): void {
    this.#outcome ??= outcome;
    this.#stopper.abort();
  }
}
