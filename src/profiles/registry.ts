import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { usageError } from '../../base/outcome.ts';
import { packageFile } from '../../base/package.ts';
import { readYamlFile } from '../config/yaml.ts';
import { type Profile, ProfileSchema } from './schema.ts';

export async function findProfile(name: string): Promise<Profile> {
  const names = profileNames();
  if (names.includes(name)) return readYamlFile(packageFile('profiles', `${name}.yaml`), ProfileSchema, 'bad_profile');
  throw usageError('unknown_profile', `There is no profile "${name}". Give one of: ${names.join(', ')}.`);
}

export function listProfiles(): Promise<Profile[]> {
  return Promise.all(profileNames().map(findProfile));
}

function profileNames(): string[] {
  const files = readdirSync(packageFile('profiles')).filter((file) => file.endsWith('.yaml'));
  return files.map((file) => basename(file, '.yaml')).sort();
}
