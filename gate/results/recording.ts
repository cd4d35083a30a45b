import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { type Paths, shorten } from './paths.ts';
import type { Report, TestResult } from './report.ts';

/** One run of a runner, as its hook left it. */
export interface Recording {
  folder: string;
  paths: Paths;
  /** The end of the command's output. */
  output: string;
}

/** What stands for a file or package that failed as a whole, or a script that is itself the test. */
export const WHOLE_FILE = '(file)';

const MOST_TESTS = 500_000;
const LONGEST_MESSAGE = 4000;
/** After so many messages, the rest are cut much shorter. */
const FULL_MESSAGES = 500;
const SHORT_MESSAGE = 200;
const LONGEST_LINE = 64 * 1024;

/** Gathers a report in bounded memory. It is incomplete until its reader says otherwise. */
export class ReportBuilder {
  readonly tests: TestResult[] = [];
  complete = false;
  readonly #runner: string;
  readonly #paths: Paths;
  #messages = 0;
  #overflowed = false;

  constructor(runner: string, paths: Paths) {
    this.#runner = runner;
    this.#paths = paths;
  }

  add({ name, file, status, failure = 'error', message }: TestResult): void {
    this.#overflowed ||= this.tests.length >= MOST_TESTS;
    if (this.#overflowed) return;
    const test: TestResult = { name: this.#paths.name(name), status };
    const inRoot = file && this.#paths.fromRoot(file);
    if (inRoot) test.file = inRoot;
    if (status === 'failed') test.failure = failure;
    if (status !== 'passed' && message?.trim()) {
      const limit = status === 'failed' && this.#messages++ < FULL_MESSAGES ? LONGEST_MESSAGE : SHORT_MESSAGE;
      test.message = shorten(this.#paths.text(message.slice(0, LONGEST_LINE)).trim(), limit);
    }
    this.tests.push(test);
  }

  /** Files end in any order when they run side by side, so they are sorted. */
  build(): Report {
    const complete = this.complete && !this.#overflowed && !this.tests.some(({ failure }) => failure === 'load');
    const tests = this.tests.toSorted(({ file: a = '' }, { file: b = '' }) => Number(a > b) - Number(a < b));
    return { runner: this.#runner, complete, tests };
  }
}

/** The lines of a file that a command wrote, each cut to a bounded length. Anything but a plain file has none. */
export function* linesOf(path: string): Generator<string> {
  let file: number;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  } catch {
    return;
  }
  try {
    if (!fstatSync(file).isFile()) return;
    const buffer = Buffer.allocUnsafe(LONGEST_LINE);
    const decoder = new StringDecoder();
    let rest = '';
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      const lines = (rest + decoder.write(buffer.subarray(0, size))).split('\n');
      rest = lines.pop()?.slice(0, LONGEST_LINE) ?? '';
      yield* lines;
    }
    if (rest) yield rest;
  } finally {
    closeSync(file);
  }
}

export function firstLineOf(path: string): string | undefined {
  const [line] = linesOf(path);
  return line;
}

/** The objects among a file's lines. A process that was killed may have left half of one. */
export function* objectsOf(path: string): Generator<Record<string, unknown>> {
  for (const line of linesOf(path)) {
    try {
      if (line.startsWith('{')) yield JSON.parse(line);
    } catch {}
  }
}

/** Adds a line to a message, until that is longer than any report keeps. */
export function extended(message: string | undefined, line: string): string {
  if (message === undefined) return line;
  return message.length > 2 * LONGEST_MESSAGE ? message : `${message}\n${line}`;
}
