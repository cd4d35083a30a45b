import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import which from 'which';
import * as z from 'zod';
import { prerequisiteError } from '../../base/outcome.ts';
import { lastLines } from '../render/text.ts';
import { quietly, readCached, writeStored } from '../state/stored.ts';
import { ask } from './ask.ts';
import { agyEnvironment } from './environment.ts';
import { SINCE, supports, UNKNOWN_VERSION } from './versions.ts';

export interface Agy {
  /** Absolute. */
  bin: string;
  /** Such as `1.5.13`, or `unknown`. */
  version: string;
}

const INSTALL = 'Install the Antigravity CLI (https://antigravity.google), then sign in with `agy-gate login`';
const CANNOT_EXECUTE = [126, 127];
const CACHE_FILE = 'agy-version.json';

/** Finds agy through `AGY_BIN` or `PATH`. With `cacheFolder`, it is asked for its version only once it has changed. */
export async function findAgy({ cacheFolder }: { cacheFolder?: string } = {}): Promise<Agy> {
  const bin = locate();
  const version = await (cacheFolder ? cachedVersion(bin, cacheFolder) : askVersion(bin));
  if (!supports(version, 'framedInput')) {
    throw prerequisiteError(
      'agy_too_old',
      `${bin} is agy ${version}, and ${SINCE.framedInput} or later is needed. Update it, then run: agy-gate doctor`,
    );
  }
  return { bin, version };
}

function locate(): string {
  const named = process.env.AGY_BIN;
  const found = which.sync(named || 'agy', { nothrow: true });
  if (found) return resolve(found);
  throw prerequisiteError(
    'agy_missing',
    named
      ? `AGY_BIN names ${named}, which is not an executable file. Correct it, or unset it to use the agy on PATH.`
      : `agy is not on PATH. ${INSTALL}; or set AGY_BIN to its path.`,
  );
}

async function askVersion(bin: string): Promise<string> {
  const { exitCode, stdout, stderr } = await ask([bin, '--version'], { env: agyEnvironment() });
  if (CANNOT_EXECUTE.includes(exitCode)) {
    throw prerequisiteError('agy_cannot_start', `${bin} does not start: ${lastLines(stderr, 3)}\n${INSTALL}.`);
  }
  return (exitCode === 0 && /\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(stdout)?.[0]) || UNKNOWN_VERSION;
}

async function cachedVersion(bin: string, folder: string): Promise<string> {
  const { dev, ino, size, mtimeMs, ctimeMs } = statSync(bin);
  const identity = [bin, dev, ino, size, mtimeMs, ctimeMs].join(':');
  const entry = z.object({ version: z.literal(1), identity: z.literal(identity), agy_version: z.string() });
  const file = join(folder, CACHE_FILE);
  const cached = readCached(file, entry);
  if (cached) return cached.agy_version;
  const version = await askVersion(bin);
  if (version !== UNKNOWN_VERSION)
    quietly(() => writeStored(file, { version: 1, identity, agy_version: version }, { durable: false }));
  return version;
}
