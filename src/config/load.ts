import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import type { Git } from '../../base/git/git.ts';
import { readObjects } from '../../base/git/objects.ts';
import { describeIssues } from '../../base/json.ts';
import { usageError } from '../../base/outcome.ts';
import { configFolder } from '../state/folders.ts';
import { type Config, looseningKeys, RepositoryConfigSchema, UserConfigSchema } from './schema.ts';

export const REPOSITORY_CONFIG = '.agy-gate.yaml';

export function userConfigFile(): string {
  return join(configFolder(), 'config.yaml');
}

/** The user's file, overridden key by key by the one in the working files at `root`, if given. */
export async function loadConfig(root?: string): Promise<Config> {
  if (root === undefined) return { ...(await readIfPresent(userConfigFile(), UserConfigSchema)) };
  const file = join(root, REPOSITORY_CONFIG);
  return overUserConfig(await readIfPresent(file, RepositoryConfigSchema), file);
}

/** Like `loadConfig`, but from a tree that precedes the change being judged, which must not set its own terms. */
export async function loadConfigAt(git: Git, tree: string): Promise<Config> {
  const [bytes] = await readObjects(git, [`${tree}:${REPOSITORY_CONFIG}`]);
  const name = `The base's ${REPOSITORY_CONFIG}`;
  if (!bytes) return loadConfig();
  const { decodeText, parseYaml } = await import('./yaml.ts');
  return overUserConfig(
    parseYaml(decodeText(bytes, name, 'bad_config'), name, RepositoryConfigSchema, 'bad_config'),
    name,
  );
}

async function overUserConfig(repository: Config | undefined, name: string): Promise<Config> {
  const [key] = looseningKeys(repository ?? {});
  if (key === undefined) return { ...(await loadConfig()), ...repository };
  throw usageError(
    'bad_config',
    `${name} may not loosen the sandbox. Move \`${key}\` to ${userConfigFile()}, or use the flag.`,
  );
}

/** Validates a request from flags, the library or a tool call, leaving out what was not given. */
export function parseRequest<T extends object>(schema: z.ZodType<T>, request: unknown): T {
  const parsed = schema.safeParse(request, { jitless: true });
  if (!parsed.success) throw usageError('bad_request', describeIssues(parsed.error).join('; '));
  return Object.fromEntries(Object.entries(parsed.data).filter(([, value]) => value !== undefined)) as T;
}

async function readIfPresent<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  if (existsSync(file)) return (await import('./yaml.ts')).readYamlFile(file, schema, 'bad_config');
  const misnamed = file.replace(/\.yaml$/, '.yml');
  if (existsSync(misnamed)) throw usageError('bad_config', `Rename ${misnamed} to ${file}, or it will not be read.`);
  return undefined;
}
