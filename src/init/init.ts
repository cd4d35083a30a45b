import { join } from 'node:path';
import { stringify } from 'yaml';
import { lstatIfPresent, replaceFile } from '../../base/files.ts';
import { openRepository, requireRoot } from '../../base/git/repository.ts';
import { type Outcome, PASSED, usageError } from '../../base/outcome.ts';
import { REPOSITORY_CONFIG } from '../config/load.ts';
import { copyableFiles } from '../environment/copy.ts';
import { capped } from '../render/text.ts';
import { missingPrograms } from './programs.ts';
import { proposeCommands } from './propose.ts';

export interface InitOptions {
  repo?: string;
  force?: boolean;
  dryRun?: boolean;
}

export interface Initialised extends Outcome {
  file: string;
  written: boolean;
  toolchains: string[];
  setup: string[];
  verify: string[];
  /** What `.worktreeinclude` matches now. Each job reads it anew. */
  copy: string[];
  text: string;
  notes: string[];
}

/** Writes the repository's configuration from what its manifests say. It runs none of the commands. */
export async function init({ repo, force = false, dryRun = false }: InitOptions = {}): Promise<Initialised> {
  const repository = await openRepository(requireRoot(repo));
  const file = join(repository.root, REPOSITORY_CONFIG);
  if (!dryRun) requireRoom(file, force);
  const proposals = await proposeCommands(repository);
  const setup = proposals.flatMap((proposal) => proposal.setup);
  const verify = proposals.flatMap((proposal) => proposal.verify);
  const copy = await copyableFiles(repository, [], []);
  const text = configText(setup, verify);
  if (!dryRun) replaceFile(file, text);
  const notes = [
    ...new Set(proposals.flatMap((proposal) => proposal.notes ?? [])),
    ...(copy.length > 0
      ? [`Jobs get what .worktreeinclude matches, and agy can read it: ${capped(copy, 5).join(', ')}`]
      : []),
    ...missingPrograms([...setup, ...verify]).map((name) => `${name} is not on PATH. Install it before the first job.`),
    ...(verify.length === 0 ? [`No test command was found. Put yours under verify in ${REPOSITORY_CONFIG}.`] : []),
  ];
  const toolchains = proposals.map(({ toolchain }) => toolchain);
  return { ...PASSED, file, written: !dryRun, toolchains, setup, verify, copy, text, notes };
}

function requireRoom(file: string, force: boolean): void {
  const stats = lstatIfPresent(file);
  // A link that came with the repository could lead the write anywhere.
  if (stats && !stats.isFile()) throw usageError('config_exists', `${file} is not a plain file. Remove it first.`);
  if (stats && !force) {
    throw usageError('config_exists', `${file} exists. See the proposal with --dry-run, or replace it with --force.`);
  }
  const misnamed = file.replace(/yaml$/, 'yml');
  if (!force && lstatIfPresent(misnamed)) throw usageError('config_exists', `Rename ${misnamed} to ${file}.`);
}

function configText(setup: string[], verify: string[]): string {
  const yaml = (value: object): string => stringify(value, { lineWidth: 0 });
  return [
    'version: 1\n',
    `# Installs dependencies in each job's own worktree, with the network.\n${yaml({ setup })}`,
    `# All must pass before work is accepted. They run without the network.\n${yaml({ verify })}`,
  ].join('\n');
}
