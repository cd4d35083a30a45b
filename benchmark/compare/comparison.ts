import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../base/files.ts';
import { Exit, Failure, type Reason, usageError } from '../../base/outcome.ts';
import { readStored } from '../../src/state/stored.ts';
import { type Plan, type PlannedTask, PlanSchema, type Task, TaskSchema, type Variant } from './formats.ts';
import { fileHash, programHash } from './pins.ts';

export const PLAN = 'plan.json';
export const SEAL = 'plan.sha256';

export function taskFile(folder: string, id: string): string {
  return join(folder, 'tasks', `${id}.json`);
}

/** Nothing in a comparison is ever replaced. */
export function writeNew(path: string, document: object): void {
  writeFileSync(path, `${JSON.stringify(document, null, 2)}\n`, { flag: 'wx' });
}

/** A prepared folder. It opens only while its plan and tasks are as they were prepared. */
export class Comparison {
  readonly folder: string;
  readonly plan: Plan;
  readonly sha256: string;

  constructor(folder: string) {
    const seal = unlessMissing(() => readFileSync(join(folder, SEAL), 'utf8').slice(0, 64));
    if (seal === undefined || !existsSync(join(folder, PLAN))) {
      throw usageError('no_plan', `${folder} holds no plan. Make one with \`npm run bench -- compare prepare\`.`);
    }
    this.folder = folder;
    this.sha256 = seal;
    requireUnchanged([{ path: join(folder, PLAN), sha256: seal }], fileHash);
    this.plan = readStored(join(folder, PLAN), PlanSchema) as Plan;
    this.#requireSameTasks(this.plan.tasks);
  }

  /** Only `run` needs them, so a report can be made on another machine. */
  requireSamePrograms(): void {
    requireUnchanged([this.plan.simulator, ...this.plan.variants], programHash);
  }

  task(planned: PlannedTask): Task {
    this.#requireSameTasks([planned]);
    return readStored(taskFile(this.folder, planned.id), TaskSchema) as Task;
  }

  pairs(): { variant: Variant; planned: PlannedTask; folder: string }[] {
    return this.plan.tasks.flatMap((planned) =>
      this.plan.variants.map((variant) => {
        return { variant, planned, folder: join(this.folder, 'attempts', variant.name, planned.id) };
      }),
    );
  }

  #requireSameTasks(tasks: PlannedTask[]): void {
    const files = tasks.map(({ id, sha256 }) => ({ path: taskFile(this.folder, id), sha256 }));
    requireUnchanged(files, fileHash);
  }
}

export type Pair = ReturnType<Comparison['pairs']>[number];

function requireUnchanged(pins: Plan['simulator'][], hash: (path: string) => string | undefined): void {
  const changed = pins
    .filter(({ path, sha256 }) => hash(path) !== sha256)
    .map(({ path }): Reason => ({ code: 'changed', path, message: 'has changed or is gone.' }));
  if (changed.length === 0) return;
  const message = 'This is no longer what was prepared. Put it back, or prepare a comparison in a new folder.';
  throw new Failure(Exit.prerequisite, { code: 'plan_mismatch', message }, changed);
}
