import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { describeIssues, usageError } from '../../gate/index.ts';
import { configFolder } from '../state/folders.ts';
import { type Config, looseningKeys, RepositoryConfigSchema, UserConfigSchema } from './schema.ts';

export const REPOSITORY_CONFIG = '.agy-gate.yaml';

export function userConfigFile(): string {
  return join(configFolder(), 'config.yaml');
}

/** The user's file, overridden key by key by the one in the working files at `root`, if given. */
export async function loadConfig(root?: string): Promise<Config> {
  const user = await readIfPresent(userConfigFile(), UserConfigSchema);
  if (root === undefined) return { ...user };
  const file = join(root, REPOSITORY_CONFIG);
  const repository = await readIfPresent(file, RepositoryConfigSchema);
  const [key] = looseningKeys(repository ?? {});
  if (key !== undefined) {
    throw usageError(
      'bad_config',
      `${file} may not loosen the sandbox. Move \`${key}\` to ${userConfigFile()}, or use the flag.`,
    );
  }
  return { ...user, ...repository };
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
