import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Script, ScriptedTurn } from '../support/agy.ts';
import { project, writes } from '../support/job.ts';
import { type Files, tempDir, writeFiles } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';

/** The turn that answers the task `Do <name>.` */
export const does = (name: string, files: Record<string, string>): ScriptedTurn => ({
  when: `Do ${name}.`,
  ...writes(files),
});

export const lane = (name: string, terms: object = {}) => ({ id: name, task: `Do ${name}.`, ...terms });

/** A fleet file outside any repository. */
export function fleetFile(fleet: object | string): string {
  const folder = tempDir();
  writeFiles(folder, { 'fleet.yaml': typeof fleet === 'string' ? fleet : stringify(fleet) });
  return join(folder, 'fleet.yaml');
}

export const fleetArgs = (fleet: object | string, ...flags: string[]) => [
  'fleet',
  fleetFile(fleet),
  '--sandbox',
  SANDBOX,
  ...flags,
];

export function fleetProject(turns: ScriptedTurn[], files?: Files, script?: Script) {
  const made = project(turns, files, script);
  return { ...made, fleet: (fleet: object | string, ...flags: string[]) => made.json(...fleetArgs(fleet, ...flags)) };
}

export const exits = ({ jobs }: { jobs: { id: string; exit: number }[] }) =>
  Object.fromEntries(jobs.map(({ id, exit }) => [id, exit]));
