import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { isWithin, realPath } from '../../base/files.ts';
import type { ProcessRequest } from '../../base/process/run.ts';
import { addressesIn } from '../../base/sandbox/home/settings.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import { credentialPaths, generalFolders } from '../../base/sandbox/private-places.ts';
import { agyEnvironment, fileTokenVariables, ownVariables } from './environment.ts';
import type { Agy } from './find.ts';
import { type AgyHome, movedVariables } from './home.ts';
import { carriedSettings } from './settings.ts';
import { cloudCredentials, hasToken } from './sign-in.ts';

const GATEWAY_VARIABLE = /^AGY_LLM_GATEWAY|_BASE_URL$/;
const SCRIPT_START_BYTES = 4096;
const PROGRAM = /\.([cm]?[jt]s|py|sh)$|\/agy[^/]*$/;

/** How to start agy in a home: its variables, and the policy with its needs added. */
export function confineAgy(
  agy: Agy,
  home: AgyHome,
  { sandbox: caller, env: given }: Pick<ProcessRequest, 'env' | 'sandbox'>,
): { env: NodeJS.ProcessEnv; sandbox?: SandboxPolicy } {
  const env = agyEnvironment(given);
  const fileToken = fileTokenVariables(agy.version);
  if (!caller) {
    // With no sandbox and no token of ours, agy may find its own keyring.
    return { env: { ...env, ...(hasToken(home.gemini) && fileToken), HOME: home.folder } };
  }
  const cloud = cloudCredentials(env);
  const signIn = { ...fileToken, ...(cloud && { GOOGLE_APPLICATION_CREDENTIALS: realPath(cloud) }) };
  const own = ownVariables(env);
  const gateways = [
    ...own.flatMap((name) =>
      GATEWAY_VARIABLE.test(name) ? (env[name] ?? '').replace(/^[\w.]+:\d+$/, 'http://$&') : [],
    ),
    JSON.stringify(carriedSettings().values),
  ].flatMap(addressesIn);
  const settings = Object.entries(env).flatMap(([name, value = '']) => (/AGY|ANTIGRAVITY/.test(name) ? value : []));
  const executable = reachExecutable(agy.bin, caller, settings);
  return {
    env: { ...env, ...movedVariables(env, home, [...caller.writable, ...(caller.readable ?? [])]), ...signIn },
    sandbox: {
      ...caller,
      writable: [...caller.writable, home.gemini],
      readable: [...(caller.readable ?? []), ...executable, ...(cloud ? [cloud] : [])],
      network: caller.network || 'internet',
      registries: [...(caller.registries ?? []), ...gateways],
      homeFolder: home.folder,
      passEnv: [...(caller.passEnv ?? []), ...own, ...Object.keys(signIn)],
    },
  };
}

/**
 * A script may need the files beside it, the program that it wraps, and what agy's variables name. None of that may
 * uncover a whole hidden or temporary folder.
 */
function reachExecutable(bin: string, policy: SandboxPolicy, values: string[]): string[] {
  const covered = new Set([...(policy.hidden ?? []).map(realPath), '/', ...generalFolders()]);
  const secrets = credentialPaths().map(realPath);
  const mayShow = (path: string): boolean =>
    !covered.has(path) &&
    !secrets.some((secret) => isWithin(secret, path)) &&
    !policy.writable.some((folder) => isWithin(realPath(folder), path));
  const real = realPath(bin);
  const script = scriptText(real);
  const wrapped = [...script.matchAll(/(\$HOME|\$\{HOME\}|~)?(\/[^\s'"`;|&<>()]+)/g)]
    .map(([, home, path = '']) => (home ? homedir() + path : path))
    .filter((path) => PROGRAM.test(path) && existsSync(path))
    .map(realPath);
  const named = values.filter((value) => isWithin(homedir(), value)).map(realPath);
  const isHidden = (path: string): boolean => policy.hidden?.some((each) => isWithin(realPath(each), path)) ?? false;
  const around = [
    ...(script ? [dirname(real)] : []),
    ...wrapped,
    ...wrapped.map(dirname),
    ...named.filter((path) => !isHidden(path)),
  ];
  // A version manager's shim goes by the name it is called with, so the link is shown too.
  return [bin, ...around.filter(mayShow)];
}

/** The start of a script, or nothing for a binary. */
function scriptText(path: string): string {
  const [descriptor, start] = [openSync(path, 'r'), Buffer.alloc(SCRIPT_START_BYTES)];
  const text = start.toString('utf8', 0, readSync(descriptor, start));
  closeSync(descriptor);
  return text.startsWith('#!') ? text : '';
}
