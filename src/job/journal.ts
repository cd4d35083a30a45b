import { appendFileSync } from 'node:fs';
import { quietly, writeStored } from '../state/stored.ts';
import type { JobProgress } from './record.ts';
import { jobFile } from './store.ts';

const LOG_LIMIT_BYTES = 32 * 1024 * 1024;
const PUBLISH_MS = 100;

/** What a job tells its watchers. None of it is evidence, so a failure to write it never fails the job. */
export class Journal {
  readonly #job: string;
  readonly #listener?: (progress: JobProgress) => void;
  readonly #written = { log: 0, 'agy.log': 0 };
  #progress: JobProgress = { phase: 'starting', tokens: 0 };
  #publishing?: NodeJS.Timeout;

  constructor(job: string, listener?: (progress: JobProgress) => void) {
    this.#job = job;
    this.#listener = listener;
  }

  update(change: Partial<JobProgress>): void {
    const before = this.#progress;
    this.#progress = { ...before, ...change };
    const { phase, step } = this.#progress;
    // First, so that the status is never a phase behind the log.
    if (phase !== before.phase) this.#publish();
    else this.#publishing ??= setTimeout(() => this.#publish(), PUBLISH_MS);
    if (phase !== before.phase || step !== before.step) this.log(step ? `${phase}: ${step}` : phase);
    this.#listener?.(this.#progress);
  }

  log(text: string): void {
    const lines = text.trimEnd().replaceAll('\n', '\n    │ ');
    this.#append('log', `${new Date().toISOString().slice(11, 19)} ${lines}\n`);
  }

  transcript(line: string): void {
    this.#append('agy.log', `${line}\n`);
  }

  close(): void {
    clearTimeout(this.#publishing);
  }

  #publish(): void {
    clearTimeout(this.#publishing);
    this.#publishing = undefined;
    quietly(() => writeStored(jobFile(this.#job, 'progress.json'), this.#progress, { durable: false }));
  }

  #append(file: 'log' | 'agy.log', text: string): void {
    if (this.#written[file] > LOG_LIMIT_BYTES) return;
    this.#written[file] += text.length;
    const ending = this.#written[file] > LOG_LIMIT_BYTES ? '[the rest is not kept]\n' : '';
    quietly(() => appendFileSync(jobFile(this.#job, file), text + ending, { mode: 0o600 }));
  }
}
