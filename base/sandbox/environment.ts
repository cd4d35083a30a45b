import { join } from 'node:path';
import { isWithinAny } from '../folders.ts';
import { withoutUserInfo } from './home/settings.ts';
import { INSTALLED_PROGRAMS, MOVED_PATHS, placeOf } from './known-paths.ts';
import { pathInside } from './plain-path.ts';
import type { SandboxPolicy } from './policy.ts';

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|COOKIE|APIKEY|(^|_)((?<!INTEGRITY_)KEYS?|PASS|AUTH|PAT|DSN|JWT|WEBHOOK)(_|$)|._PWD$/i;
const URL_WITH_PASSWORD = /:\/\/[^/@\s]*:[^/@\s]+@/;
const PACKAGE_VARIABLE =
  /^(NPM_|NODE_AUTH_TOKEN|YARN_|COREPACK_|PIP_|UV_|POETRY_|CARGO_REGISTR|RUSTUP_|GOPROXY|BUNDLE_)/i;
/** pnpm and Yarn refuse a settings file that refers to a variable which is not set. */
const EXPECTED_TOKEN = /^(NPM|NODE|YARN)_(?!CONFIG_)\w*TOKEN$/;
export const PROXY_VARIABLE = /^((npm_config_|YARN_|PIP_)?(HTTPS?_|ALL_|NO_?)?PROXY)$/i;

/** These name a service of the user's session, or a folder outside that a tool would try to write to. */
const REACHES_OUTSIDE = new RegExp(
  `^(${[
    'DBUS_SESSION_BUS_ADDRESS|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|TMUX\\w*|DOCKER_HOST|GPG_AGENT_INFO|SSH_\\w+',
    'XDG_RUNTIME_DIR|CARGO_TARGET_DIR|GOCACHE|GOBIN|DENO_DIR|\\w+_CACHE_(DIR|FOLDER)|MISE_(STATE|CONFIG)_DIR',
    'GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)|OLDPWD|INIT_CWD|BASH_ENV|ENV',
    'npm_(config_(cache|local_prefix|store_dir)|package_\\w+)',
  ].join('|')})$`,
);

/** The variables of `env` that a command gets, before any is moved to the sandbox's own folders. */
export function passedVariables(env: NodeJS.ProcessEnv, policy: SandboxPolicy): Record<string, string> {
  const requested = (name: string): boolean =>
    policy.passEnv?.some((entry) => (entry.endsWith('*') ? name.startsWith(entry.slice(0, -1)) : name === entry)) ??
    false;
  const installsCandidate = policy.home?.keep !== undefined && !policy.packageSettings;
  const passed = (name: string, value: string): string | undefined => {
    const isPackageSetting = PACKAGE_VARIABLE.test(name);
    if (requested(name) && !(isPackageSetting && installsCandidate)) return value;
    if (REACHES_OUTSIDE.test(name)) return undefined;
    if (PROXY_VARIABLE.test(name)) return policy.network ? value : undefined;
    if (isPackageSetting && policy.packageSettings) return value;
    if (SECRET_NAME.test(name)) return EXPECTED_TOKEN.test(name) ? '' : undefined;
    if (isPackageSetting) return withoutUserInfo(value);
    return URL_WITH_PASSWORD.test(value) ? undefined : value;
  };
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, original]) => {
      const value = original === undefined ? undefined : passed(name, original);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** The variables that a command does not get. */
export function withheldVariables(env: NodeJS.ProcessEnv, policy: SandboxPolicy): string[] {
  const given = passedVariables(env, policy);
  return Object.keys(env).filter((name) => env[name] && !given[name]);
}

/** Points tools at the sandbox's own folders. */
export function relocated(
  env: Record<string, string>,
  { workspace, writable }: SandboxPolicy,
  { home, tmp, cwd }: { home: string; tmp: string; cwd: string },
): Record<string, string> {
  // What setup installs goes to the private home's twin of such a folder.
  const withTwin = (folder: string): string[] => [
    folder,
    ...INSTALLED_PROGRAMS.filter((path) => placeOf(path) === folder).map((path) => join(home, path)),
  ];
  const moved = ([name, value]: [string, string]): [string, string] => {
    const usual = MOVED_PATHS[name];
    if (usual !== undefined) return [name, join(home, usual)];
    const whole = name === 'PATH' ? value.split(':').flatMap(withTwin).join(':') : value;
    return [name, workspace ? whole.replaceAll(workspace, pathInside(workspace)) : whole];
  };
  return {
    ...Object.fromEntries(Object.entries(env).map(moved)),
    HOME: home,
    // Java takes the home folder from the password file, and Go on macOS ignores XDG_CACHE_HOME, so both are told.
    MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Duser.home=${home}`.trim(),
    XDG_CACHE_HOME: join(home, '.cache'),
    // Bun's downloads would otherwise follow XDG_CACHE_HOME or BUN_INSTALL.
    BUN_INSTALL_CACHE_DIR: join(home, '.bun/install/cache'),
    GRADLE_USER_HOME: join(home, '.gradle'),
    GOPATH: join(home, 'go'),
    GOMODCACHE: join(home, 'go/pkg/mod'),
    GOCACHE: env.GOCACHE && isWithinAny(writable, env.GOCACHE) ? env.GOCACHE : join(home, '.cache/go-build'),
    TURBO_CACHE_DIR: join(home, '.cache/turbo'),
    MISE_TRUSTED_CONFIG_PATHS: [env.MISE_TRUSTED_CONFIG_PATHS ?? [], cwd, home].flat().join(':'),
    TMPDIR: tmp,
    TMP: tmp,
    TEMP: tmp,
    TMPPREFIX: join(tmp, 'zsh'),
  };
}

/** Options for every JVM that a command starts. */
export function withJavaOptions(env: NodeJS.ProcessEnv, options: string[]): NodeJS.ProcessEnv {
  return { ...env, JAVA_TOOL_OPTIONS: [env.JAVA_TOOL_OPTIONS ?? [], options].flat().join(' ') };
}
