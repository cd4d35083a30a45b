import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { print } from './output.ts';
import type { Script } from './script.ts';
import { readJson, statePath, writeJson } from './state.ts';

const KEYRING_ITEM = ['service', 'gemini', 'account', 'antigravity'];
const { env } = process;

const tokenFile = (): string => statePath('antigravity-oauth-token');

function usesKeyring(): boolean {
  const forced = env.AGY_CLI_FORCE_FILE_TOKEN_STORAGE === 'true' || env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY;
  return !forced && env.DBUS_SESSION_BUS_ADDRESS !== undefined;
}

export function isSignedIn({ signedOut, needsSignIn }: Script): boolean {
  if (signedOut || !needsSignIn) return !signedOut;
  const provider = readJson<{ modelProvider?: string }>(statePath('settings.json'))?.modelProvider;
  if (provider === 'gemini') return Boolean(env.GEMINI_API_KEY);
  if (env.AGY_ADC_AUTH) return hasContent(env.GOOGLE_APPLICATION_CREDENTIALS ?? '');
  return (
    (usesKeyring() && spawnSync('secret-tool', ['lookup', ...KEYRING_ITEM]).status === 0) || hasContent(tokenFile())
  );
}

function hasContent(file: string): boolean {
  return existsSync(file) && statSync(file).size > 0;
}

/** All that is simulated of agy's interactive program. The token goes to the Secret Service or else to a file. */
export async function signInteractively(): Promise<void> {
  const token = { access_token: `made-up-${randomUUID()}`, refresh_token: `made-up-${randomUUID()}` };
  const store = ['store', '--label', 'agy simulator', ...KEYRING_ITEM];
  const isStored = usesKeyring() && spawnSync('secret-tool', store, { input: JSON.stringify(token) }).status === 0;
  if (!isStored) writeJson(tokenFile(), token);
  print('stdout', 'Signed in.\n> ');
  const lines = createInterface({ input: process.stdin, terminal: false });
  for await (const line of lines) if (line.trim() === '/exit') break;
  lines.close();
}
