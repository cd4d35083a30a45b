import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import prettyBytes from 'pretty-bytes';
import { isWithin, realPath } from '../../base/files.ts';
import { findRoot } from '../../base/git/repository.ts';
import { readUpTo } from '../../base/json.ts';
import { usageError } from '../../base/outcome.ts';
import { REDACTED, redactSecrets } from '../../base/secrets/index.ts';
import { PROMPT_LIMIT_BYTES } from '../agy/index.ts';
import { loadConfig } from '../config/load.ts';
import { toList } from '../config/schema.ts';
import { planWorker } from '../job/worker-plan.ts';
import { fenced } from '../render/markdown.ts';
import { realStateHome } from '../state/folders.ts';
import { planDestination } from './output.ts';
import type { MaterialRequest, TextRequest } from './request.ts';
import type { TextPlan } from './task.ts';

/** Leaves room in a prompt for a persona and a follow-up. */
export const PROMPT_BUDGET_BYTES = PROMPT_LIMIT_BYTES - 40_000;

export interface PromptPlan extends TextPlan {
  prompt: string;
}

/** Gathers what the caller passed into a plan. All that will reach agy goes through `redact`. */
export class Planner {
  readonly #request: TextRequest;
  readonly #folder: string;
  readonly #notes = new Set<string>();

  constructor(request: TextRequest) {
    this.#request = request;
    this.#folder = resolve(request.repo ?? '.');
    if (!statSync(this.#folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw usageError('bad_request', `repo: ${this.#folder} is not a folder.`);
    }
  }

  path(name: string): string {
    return resolve(this.#folder, name);
  }

  async read(name: string, what: string, limit = PROMPT_BUDGET_BYTES): Promise<string> {
    return readText(this.path(name), what, limit);
  }

  /** `source` names the text in a note. Where it is a file's name, that file's syntax is heeded. */
  async redact(
    text: string,
    source = 'the request',
    limit = PROMPT_BUDGET_BYTES,
    markOf?: (secret: string) => string,
  ): Promise<string> {
    requireWithin(Buffer.byteLength(text), limit, source);
    const redacted = await redactSecrets(text, source, markOf);
    if (redacted !== text) this.#notes.add(`Secrets in ${source} were sent as ${REDACTED}.`);
    return redacted;
  }

  /** The caller's files and text, each fenced off from the instructions. */
  async material({ input, text }: MaterialRequest): Promise<string[]> {
    const block = async (label: string, content: string, source: string): Promise<string> =>
      `${label}:\n${fenced(await this.redact(content.replaceAll('\r\n', '\n').trimEnd(), source))}`;
    const blocks = text?.trim() ? [await block('Text', text, 'the text')] : [];
    for (const name of toList(input)) {
      blocks.push(
        await block(`File ${JSON.stringify(await redactSecrets(name))}`, await this.read(name, 'input'), name),
      );
      requireWithin(Buffer.byteLength(blocks.join('')), PROMPT_BUDGET_BYTES, 'the input');
    }
    return blocks;
  }

  /** `subject` is redacted text that names the job. */
  async plan(task: string, subject: string): Promise<TextPlan> {
    const { output, force = false } = this.#request;
    const root = findRoot(this.#folder);
    const worker = await planWorker(this.#request, await loadConfig(root), { mode: 'text', subject });
    worker.notes.push(...this.#notes);
    return {
      kind: 'text',
      task,
      title: `${task} ${subject.trim().split('\n')[0]}`,
      // A home folder kept in git holds agy and our own state, so it cannot be hidden.
      repo: root !== undefined && isWithin(root, realStateHome()) ? undefined : root,
      folder: realPath(this.#folder),
      worker,
      output: output === undefined ? undefined : planDestination(this.path(output), force),
    };
  }

  /** A plan that is one prompt, made of `paragraphs`. */
  async planPrompt(task: string, subject: string, paragraphs: string[]): Promise<PromptPlan> {
    const prompt = paragraphs.join('\n\n');
    requireWithin(Buffer.byteLength(prompt), PROMPT_BUDGET_BYTES, 'the request with its input');
    return { ...(await this.plan(task, subject)), prompt };
  }
}

/** A UTF-8 file, or stdin for `-`. */
export async function readText(path: string, what: string, limit: number): Promise<string> {
  const name = path === '-' ? 'stdin' : path;
  const bytes = await readUpTo(path, limit, what);
  requireWithin(bytes.length, limit, name);
  try {
    if (!bytes.includes(0)) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Refused below, as binary files are.
  }
  throw usageError('not_text', `The ${what} ${name} is not UTF-8 text. Save it as UTF-8.`);
}

function requireWithin(bytes: number, limit: number, source: string): void {
  if (bytes <= limit) return;
  throw usageError('input_too_large', `There is more than ${prettyBytes(limit)} in ${source}. Send it in parts.`);
}
