import { join } from 'node:path';
import type * as z from 'zod';
import { describeIssues, readUpTo } from '../../base/json.ts';
import { messageOf, usageError } from '../../base/outcome.ts';

const MANIFEST_LIMIT_BYTES = 8 * 1024 * 1024;

/** A folder of the repository, as a job would find it: without git-ignored files. */
export interface Project {
  folder: string;
  /** Relative to `folder`. */
  files: ReadonlySet<string>;
}

export interface Proposal {
  /** Such as "Node (pnpm)". */
  toolchain: string;
  setup: string[];
  verify: string[];
  notes?: string[];
}

export interface Ecosystem {
  /** Any of these files marks a folder as a project of this kind. */
  markers: string[];
  propose(project: Project): Promise<Proposal>;
}

/** Empty for a file that the project does not have. */
export async function textOf({ folder, files }: Project, name: string): Promise<string> {
  if (!files.has(name)) return '';
  return new TextDecoder().decode(await readUpTo(join(folder, name), MANIFEST_LIMIT_BYTES, 'file'));
}

export async function manifestOf<T>(
  project: Project,
  name: string,
  parse: (text: string) => unknown,
  schema: z.ZodType<T>,
): Promise<T> {
  const text = await textOf(project, name);
  try {
    const { data, error } = schema.safeParse(parse(text));
    if (error) throw new Error(describeIssues(error).join('; '));
    return data;
  } catch (error) {
    throw usageError('bad_manifest', `Correct ${join(project.folder, name)}, then run this again: ${messageOf(error)}`);
  }
}
