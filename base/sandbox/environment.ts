import { join } from 'node:path';
import type { SandboxPolicy } from './policy.ts';

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|COOKIE|APIKEY|(^|_)(KEYS?|PASS|AUTH|PAT|DSN|JWT|WEBHOOK)(_|$)|._PWD$/i;
const URL_WITH_PASSWORD = /:\/\/[^/@\s]*:[^/@\s]+@/;
const PACKAGE_SETTING = /^(NPM_|NODE_AUTH_TOKEN|YARN_|COREPACK_|PIP_|UV_|POETRY_|CARGO_REGISTR|GOPROXY|BUNDLE_)/i;
const PROXY = /^(HTTPS?|ALL)_PROXY$/i;

/** These name a service of the user's session, or a folder outside that a tool would try to write to. */
const REACHES_OUTSIDE = new RegExp(
  `^(${[
    'DBUS_SESSION_BUS_ADDRESS|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|TMUX\\w*|DOCKER_HOST|GPG_AGENT_INFO|SSH_\\w+',
    'XDG_(CACHE_HOME|STATE_HOME|RUNTIME_DIR)|CARGO_TARGET_DIR|GOCACHE|GOMODCACHE|\\w+_CACHE_(DIR|FOLDER)',
    'GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)|OLDPWD|INIT_CWD|BASH_ENV|ENV',
    'npm_(config_(cache|local_prefix|store_dir)|package_\\w+)',
  ].join('|')})$`,
);

export function sandboxEnvironment(
  env: NodeJS.ProcessEnv,
  policy: SandboxPolicy,
  { home, tmp }: { home: string; tmp: string },
): NodeJS.ProcessEnv {
  const requested = (name: string): boolean =>
    policy.passEnv?.some((entry) => (entry.endsWith('*') ? name.startsWith(entry.slice(0, -1)) : name === entry)) ??
    false;
  const passes = (name: string, value = ''): boolean => {
    if (requested(name)) return true;
    if (REACHES_OUTSIDE.test(name)) return false;
    if (PROXY.test(name)) return policy.network !== false;
    if (policy.packageSettings && PACKAGE_SETTING.test(name)) return true;
    return !SECRET_NAME.test(name) && !URL_WITH_PASSWORD.test(value);
  };
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name, value]) => passes(name, value))),
    ...(policy.keepHome
      ? { XDG_CACHE_HOME: join(home, '.cache'), npm_config_cache: join(home, '.npm') }
      : { HOME: home, ...(env.XDG_DATA_HOME && { XDG_DATA_HOME: join(home, '.local/share') }) }),
    CARGO_HOME: join(home, '.cargo'),
    GOPATH: join(home, 'go'),
    GRADLE_USER_HOME: join(home, '.gradle'),
    // Java takes the home folder from the password file, not from HOME.
    MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Duser.home=${home}`.trim(),
    TMPDIR: tmp,
    TMP: tmp,
    TEMP: tmp,
  };
}

/** The variables that a command does not get. */
export function withheldVariables(env: NodeJS.ProcessEnv, policy: SandboxPolicy): string[] {
  const given = sandboxEnvironment(env, policy, { home: '/', tmp: '/' });
  return Object.keys(env).filter((name) => !(name in given));
}
