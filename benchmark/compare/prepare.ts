import { mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTemporaryFolder, unlessMissing } from '../../base/files.ts';
import { usageError } from '../../base/outcome.ts';
import { Machine, SIMULATOR } from '../harness/machine.ts';
import { requireExecutable } from '../harness/options.ts';
import type { File } from '../repositories/generate.ts';
import { createOrigin } from '../repositories/git.ts';
import { Comparison, PLAN, SEAL, taskFile, writeNew } from './comparison.ts';
import { NameSchema, type Plan, type Task, type Variant } from './formats.ts';
import { commandOf, fileHash, programHash } from './pins.ts';

export interface PrepareRequest {
  folder: string;
  variants: { name: string; path: string }[];
  tasks: Task[];
  sandbox: 'on' | 'off';
}

/** Fixes what will be run, and what each receipt must show, before any result is known. */
export async function prepare({ folder, sandbox, ...request }: PrepareRequest): Promise<Comparison> {
  if (unlessMissing(() => readdirSync(folder))?.length) {
    throw usageError('folder_in_use', `${folder} is not empty, and nothing is ever replaced. Choose a new folder.`);
  }
  requireNames(request.variants.map(({ name }) => name));
  requireNames(request.tasks.map(({ id }) => id));
  const [variants, outcomes] = await inTemporaryFolder(async (scratch) => {
    const [pinned, known]: [Variant[], { task: Task; base: string; tree: string }[]] = [[], []];
    for (const variant of request.variants) pinned.push(await pin(variant, new Machine(scratch)));
    for (const task of request.tasks) known.push({ task, ...(await objectsOf(task, join(scratch, task.id))) });
    return [pinned, known] as const;
  });

  mkdirSync(join(folder, 'tasks'), { recursive: true });
  const tasks = outcomes.map(({ task, base, tree }) => {
    writeNew(taskFile(folder, task.id), task);
    return { id: task.id, sha256: fileHash(taskFile(folder, task.id)) as string, base, tree };
  });
  const simulator = { path: SIMULATOR, sha256: programHash(SIMULATOR) };
  const header = { kind: 'agy-gate-comparison-plan', version: 1, created_at: new Date().toISOString() } as const;
  writeNew(join(folder, PLAN), { ...header, sandbox, simulator, variants, tasks } satisfies Plan);
  writeFileSync(join(folder, SEAL), `${fileHash(join(folder, PLAN))}  ${PLAN}\n`, { flag: 'wx' });
  return new Comparison(folder);
}

function requireNames(names: string[]): void {
  for (const [at, name] of names.entries()) {
    if (!NameSchema.safeParse(name).success) {
      throw usageError('bad_name', `"${name}" is not a name. Use lower-case letters, digits, dots and dashes.`);
    }
    if (names.indexOf(name) !== at) throw usageError('bad_name', `The name "${name}" is used twice.`);
  }
}

async function pin({ name, path: given }: PrepareRequest['variants'][number], machine: Machine): Promise<Variant> {
  requireExecutable(given);
  const path = realpathSync(given);
  const { exit, stdout } = await machine.run([...commandOf(path), '--version']);
  if (exit !== 0) throw usageError('not_agy_gate', `\`${given} --version\` exited with ${exit}.`);
  return { name, path, sha256: programHash(path), gate_version: stdout.trim() };
}

/** The base commit, and the tree that the scripted edit makes of it. */
async function objectsOf({ files, edit }: Task, folder: string): Promise<{ base: string; tree: string }> {
  const after = Object.entries({ ...files, ...edit }).filter((file): file is File => file[1] !== null);
  const { commit: base } = await createOrigin(join(folder, 'base'), Object.entries(files));
  const { tree } = await createOrigin(join(folder, 'candidate'), after);
  return { base, tree };
}
