import { isAbsolute } from 'node:path';
import { isWithin, realPath } from '../../base/files.ts';
import type { Reason } from '../../base/outcome.ts';
import { cwdInside } from './invocation.ts';
import type { Step } from './stream/events.ts';
import { toolCallOf } from './stream/tools.ts';
import type { TurnRequest } from './turn.ts';

const WRITES_KEPT = 10_000;
const STRAYS_KEPT = 100;
const PATH_LIMIT = 4096;

/** Follows what agy's file tools write, and notes each write that the turn had no right to. */
export class Writes {
  readonly #cwd: string;
  readonly #mayEdit: boolean;
  readonly #confined: boolean;
  readonly #inside: string;
  readonly #gemini: string;
  readonly #written = new Set<string>();
  readonly #strays = new Map<string, Reason>();
  /** Some builds show a denied write as done, so the latest counts only once the turn has gone on or ended well. */
  #unconfirmed?: string;

  constructor({ cwd, access, sandbox }: Pick<TurnRequest, 'cwd' | 'access' | 'sandbox'>, gemini: string) {
    this.#inside = cwdInside({ cwd, sandbox });
    this.#gemini = gemini;
    this.#cwd = realPath(cwd);
    this.#mayEdit = access === 'edit';
    this.#confined = sandbox !== undefined;
  }

  add(step: Step): void {
    const call = toolCallOf(step);
    if (call || step.step_type === 'agent_response') this.#confirm();
    if (call?.kind !== 'write' || !call.target || call.target.length > PATH_LIMIT) return;
    // Resolved now, since a link may be gone by the end of the turn.
    const named = isWithin(this.#inside, call.target) ? `.${call.target.slice(this.#inside.length)}` : call.target;
    const path = realPath(isAbsolute(named) ? named : `${this.#cwd}/${named}`);
    if (this.#confined && !this.#mayEdit && isWithin(this.#cwd, path)) {
      this.#stray('read_only_write', path, `The worker tried to write ${path} in a read-only job.`);
    }
    if (step.state === 'DONE' && !step.tool_info?.error) this.#unconfirmed = path;
  }

  finish({ denied }: { denied: boolean }): { written: string[]; strays: Reason[] } {
    if (!denied) this.#confirm();
    return { written: [...this.#written], strays: [...this.#strays.values()] };
  }

  #confirm(): void {
    const path = this.#unconfirmed;
    this.#unconfirmed = undefined;
    if (path === undefined) return;
    if (this.#written.size < WRITES_KEPT) this.#written.add(path);
    // In the sandbox, a write can succeed only where it is allowed, such as the private temporary folder.
    if (this.#confined) return;
    const next = 'It was not reverted: inspect it, and use --sandbox on to prevent this.';
    if (isWithin(this.#cwd, path)) {
      if (!this.#mayEdit) this.#stray('read_only_write', path, `The worker wrote ${path} in a read-only job. ${next}`);
    } else if (!isWithin(this.#gemini, path)) {
      this.#stray('outside_write', path, `The worker wrote ${path}, outside its folder. ${next}`);
    }
  }

  #stray(code: string, path: string, message: string): void {
    if (this.#strays.size < STRAYS_KEPT) this.#strays.set(path, { code, message, path });
  }
}
