import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readFolder, removeTree, unlessMissing } from '../../base/files.ts';
import { removeWithin } from '../../base/folders.ts';
import { placeOf } from '../../base/sandbox/known-paths.ts';
import { stateHome } from '../state/folders.ts';
import { geminiFolderIn, TOKEN, usersGeminiFolder } from './folders.ts';

/** The Gemini folder in which `agy-gate login` has agy sign in. No job can reach it. */
export const loginFolder = (): string => join(stateHome(), 'sign-in');

/** agy empties its token file when it moves the token to a keyring. */
export function hasToken(geminiFolder: string): boolean {
  return Boolean(unlessMissing(() => statSync(join(geminiFolder, TOKEN)))?.size);
}

/** The token that jobs use: that of `agy-gate login`, or else one that agy keeps in a file. Never a keyring's. */
export function readToken(): Buffer | undefined {
  const folder = [loginFolder(), usersGeminiFolder()].find(hasToken);
  return folder === undefined ? undefined : readFileSync(join(folder, TOKEN));
}

/** The file of Google Cloud credentials, if agy is set to sign in with them. */
export function cloudCredentials(env: NodeJS.ProcessEnv): string | undefined {
  if (/^(|0|false)$/i.test(env.AGY_ADC_AUTH ?? '')) return undefined;
  const folder = env.CLOUDSDK_CONFIG || placeOf('.config/gcloud');
  const file = env.GOOGLE_APPLICATION_CREDENTIALS || join(folder, 'application_default_credentials.json');
  return unlessMissing(() => statSync(file))?.isFile() ? file : undefined;
}

export function signOut(): void {
  removeTree(loginFolder());
  removeTokenCopies();
}

/** A turn removes its own copy, unless it is killed first. */
export function removeTokenCopies(): void {
  const jobs = join(stateHome(), 'jobs');
  for (const job of readFolder(jobs)) removeWithin(geminiFolderIn(join(jobs, job)), TOKEN);
}
