/** These only say where the user's own configuration and certificates are, or how to reach a remote. */
const HARMLESS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|SSL_\w+|SSH|SSH_COMMAND|TERMINAL_PROMPT)$/;

/** Drops what would point git at another repository, index or configuration, as inside a git hook. */
export function withoutGitVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_') || HARMLESS.test(name)));
}

/** These outrank every configuration file: no program runs unasked, and no setting hides or restyles a change. */
export const PINNED_SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.untrackedCache': 'false',
  'core.splitIndex': 'false',
  'core.ignoreStat': 'false',
  'core.checkStat': 'default',
  'core.trustctime': 'true',
  'core.fileMode': 'true',
  'core.symlinks': 'true',
  'core.ignoreCase': 'false',
  'core.safecrlf': 'false',
  'core.quotePath': 'false',
  'core.commitGraph': 'false',
  'color.ui': 'false',
  'commit.gpgSign': 'false',
  'diff.ignoreSubmodules': 'none',
  'gc.auto': '0',
  'i18n.commitEncoding': 'UTF-8',
  'i18n.logOutputEncoding': 'UTF-8',
  'log.showSignature': 'false',
  'submodule.recurse': 'false',
};

/** The one environment in which we run git, whichever library starts it. */
export function gitEnvironment(overrides: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const settings = Object.entries(PINNED_SETTINGS);
  return {
    ...withoutGitVariables(process.env),
    LC_ALL: 'C',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_GRAFT_FILE: '/dev/null/none',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    // A partial clone fetches on demand, through a transport that its own configuration names.
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
    ...overrides,
  };
}
