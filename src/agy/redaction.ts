import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../base/folders.ts';
import { eraseKeys, KEY_SHAPE } from '../../base/secrets/erase.ts';
import { REDACTED } from '../../base/secrets/index.ts';
import { quietly } from '../state/stored.ts';
import { ownVariables } from './environment.ts';
import { cloudCredentials, readToken } from './sign-in.ts';

const CLOCK_SLACK_MS = 2000;

const SECRET_FIELD = /"\w*(?:token|secret|private_key)"\s*:\s*"([^"]{8,})"/gi;
/** What a token becomes when agy refreshes it. */
const ACCESS_TOKEN = /\bya29\.[\w.-]{20,}/g;
/** An example in a test or a manual is shorter. */
const REAL_TOKEN_CHARACTERS = 120;
/** agy streams an answer in pieces, which may cut a key in two. */
const PIECE = /(?<="text_delta":\s?")[\w.~+/=-]{10,}|(?<![\w.~+/=-])[\w.~+/=-]{10,}(?="[,}])/g;

/** agy's key and tokens. A worker's shell can read them, so a mere `env` puts one in the stream. */
function keysOf(env: NodeJS.ProcessEnv): string[] {
  const cloud = cloudCredentials(env);
  const files = [readToken(), cloud && readFileSync(cloud)].map((bytes) => bytes?.toString().trim() ?? '');
  const variables = ownVariables(env).flatMap((name) =>
    /KEY|TOKEN|SECRET/.test(name) ? (env[name]?.trim() ?? []) : [],
  );
  return [
    ...variables.filter((value) => KEY_SHAPE.test(value)),
    ...files.filter((text) => /^[^\s{"]{8,}$/.test(text)),
    ...files.flatMap((text) => [...text.matchAll(SECRET_FIELD)].flatMap(([, value = '']) => value.split('\\n'))),
  ].filter((key) => key.length >= 8 && !key.startsWith('-----'));
}

/** The function returned takes the keys out of a line, before that reaches a log, a report or an agent. */
export function keyRemover(env = process.env): (line: string) => string {
  const keys = keysOf(env);
  const isPiece = (text: string): boolean => keys.some((key) => key.startsWith(text) || key.endsWith(text));
  return (line) => {
    const whole = keys.reduce((rest, key) => rest.replaceAll(key, REDACTED), line).replace(ACCESS_TOKEN, REDACTED);
    return keys.length > 0 && line.includes('"text_delta"')
      ? whole.replace(PIECE, (text) => (isPiece(text) ? REDACTED : text))
      : whole;
  };
}

/** The function returned gives the keys that a file holds. Nothing, if agy has none that a worker could read. */
export function keyFinder(env = process.env): ((content: Buffer) => string[]) | undefined {
  const keys = keysOf(env);
  const refreshed = (content: Buffer): string[] =>
    (content.includes('ya29.') && content.toString('latin1').match(ACCESS_TOKEN)) || [];
  const find = (content: Buffer): string[] => [
    ...keys.filter((key) => content.includes(key)),
    ...refreshed(content).filter(({ length }) => length >= REAL_TOKEN_CHARACTERS),
  ];
  return keys.length > 0 ? find : undefined;
}

/** The function returned overwrites the keys in what agy has saved in a folder since, such as its transcripts. */
export function keyEraser(env = process.env): (folder: string) => void {
  const [keys, since] = [keysOf(env), Date.now() - CLOCK_SLACK_MS];
  const erase = (folder: string): void => {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) erase(path);
      // A database's journal has checksums, which a change would break.
      else if (entry.isFile() && !path.endsWith('-wal'))
        quietly(() => lstatSync(path).ctimeMs < since || eraseKeys(path, keys));
    }
  };
  return keys.length > 0 ? erase : () => {};
}
