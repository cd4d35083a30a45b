import { basename, extname, join } from 'node:path';
import { readFolder } from '../../base/files.ts';
import { outcomeOf, type Reason, usageError } from '../../base/outcome.ts';
import { packageFile } from '../../base/package.ts';
import { configFolder } from '../state/folders.ts';
import { type Persona, readPersona } from './read.ts';

export interface RegisteredPersona extends Persona {
  source: 'built-in' | 'user' | 'file';
}

interface Entry {
  name: string;
  file: string;
  source: RegisteredPersona['source'];
}

const MARKDOWN = /\.md$/i;

/** A persona by its name, or by the path of its file. A repository's are never picked up unasked. */
export async function findPersona(nameOrPath: string): Promise<RegisteredPersona> {
  if (nameOrPath.includes('/') || MARKDOWN.test(nameOrPath))
    return { ...(await readPersona(nameOrPath)), source: 'file' };
  const all = entries();
  const entry = all.findLast(({ name }) => name === nameOrPath.toLowerCase());
  if (entry) return load(entry, all);
  const names = all.map(({ name }) => name).join(', ');
  throw usageError('unknown_persona', `There is no persona "${nameOrPath}". Give a file's path, or one of: ${names}.`);
}

/** The named personas, or else all that are built in or the user's. One that is faulty does not hide the rest. */
export async function listPersonas(
  names: string[] = [],
): Promise<{ personas: RegisteredPersona[]; problems: Reason[] }> {
  const all = entries();
  const results = await Promise.allSettled(
    names.length > 0 ? names.map(findPersona) : all.map((entry) => load(entry, all)),
  );
  return {
    personas: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
    problems: results.flatMap((result) => (result.status === 'rejected' ? outcomeOf(result.reason).reasons : [])),
  };
}

async function load({ name, file, source }: Entry, all: Entry[]): Promise<RegisteredPersona> {
  // Otherwise a read-only name could come to mean a persona that edits.
  if (all.find((other) => other.name === name)?.file !== file) {
    throw usageError('bad_persona', `There is already a persona called ${name}. Rename ${file}.`);
  }
  const persona = await readPersona(file);
  if (persona.name.toLowerCase() === name) return { ...persona, name, source };
  throw usageError('bad_persona', `${file} calls itself ${persona.name}. Its name must be that of its file.`);
}

function entries(): Entry[] {
  const within = (folder: string, source: Entry['source']): Entry[] =>
    readFolder(folder)
      .filter((name) => MARKDOWN.test(name) && !/^(\.|readme\.md$)/i.test(name))
      .sort()
      .map((name) => ({ name: basename(name, extname(name)).toLowerCase(), file: join(folder, name), source }));
  return [...within(packageFile('personas'), 'built-in'), ...within(join(configFolder(), 'personas'), 'user')];
}
