// What is known about people's home folders. Every path is relative to the home folder.

import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { isWithin } from '../files.ts';

/** The home folder is hidden. These stay hidden even inside a folder that is shown. */
export const CREDENTIAL_STORES = [
  ...['.ssh', '.gnupg', '.password-store', '.Xauthority', '.ICEauthority', '.env', '.envrc', '.netrc'],
  ...['.aws', '.azure', '.kube', '.docker', '.oci', '.s3cfg', '.boto', '.config/gcloud', '.config/doctl'],
  ...['.terraform.d', '.terraformrc', '.vault-token', '.config/op', '.config/rclone', '.config/sops'],
  ...['.git-credentials', '.config/git/credentials', '.config/gh', '.config/hub', '.config/glab-cli'],
  ...['.pgpass', '.my.cnf', '.config/containers/auth.json', '.cache/huggingface/token'],
  ...['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.local/share/gem/credentials'],
  ...['.local/share/uv/credentials', '.m2/settings-security.xml', '.pub-cache/credentials.json', '.hex/hex.config'],
  ...['.composer/auth.json', '.config/composer/auth.json', '.config/pypoetry/auth.toml', '.dotnet/corefx'],
  ...['.config/mise/github_tokens.toml', '.config/mise/age.txt', '.pulumi/credentials.json', '.fly/config.yml'],
  ...['.gemini', '.codex', '.claude', '.claude.json', '.pi', '.config/github-copilot'],
  ...['.bash_history', '.zsh_history', '.histfile', '.local/share/fish'],
  ...['.local/share/keyrings', '.local/share/kwalletd', 'Library/Keychains', 'Library/Cookies'],
  ...['.mozilla', '.config/google-chrome', '.config/chromium', '.config/BraveSoftware'],
  ...['Library/Application Support/Google/Chrome', 'Library/Application Support/Firefox'],
];

/** Relative to the root of any toolchain. */
export const CREDENTIALS_IN_TOOLCHAINS = [
  ...['credentials', 'credentials.toml', 'credentials.json', 'auth.json', 'auth.toml'],
  ...['.env', '.netrc', '.npmrc', 'etc/npmrc', '.git-credentials'],
];

/** Variables that name a credential store outright. */
export const CREDENTIAL_VARIABLES = [
  ...['GH_CONFIG_DIR', 'GNUPGHOME', 'KUBECONFIG', 'DOCKER_CONFIG', 'CLOUDSDK_CONFIG', 'AZURE_CONFIG_DIR'],
  ...['AWS_SHARED_CREDENTIALS_FILE', 'AWS_CONFIG_FILE', 'GOOGLE_APPLICATION_CREDENTIALS', 'PASSWORD_STORE_DIR'],
  ...['CODEX_HOME', 'CLAUDE_CONFIG_DIR', 'XAUTHORITY', 'ICEAUTHORITY', 'HISTFILE', 'PGPASSFILE', 'NETRC'],
];

/** Settings that may hold tokens. A private home gets copies, with the tokens only for setup on the base. */
export const PACKAGE_SETTINGS = [
  ...['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.config/pnpm/rc', 'Library/Preferences/pnpm/rc'],
  ...['.pip/pip.conf', '.config/pip/pip.conf', 'Library/Application Support/pip/pip.conf', '.config/uv/uv.toml'],
  ...['.config/pypoetry/config.toml', '.condarc', '.cargo/config.toml', '.cargo/config', '.gemrc'],
  ...['.config/go/env', 'Library/Application Support/go/env', '.m2/settings.xml', '.gradle/gradle.properties'],
  ...['.nuget/NuGet/NuGet.Config', '.gitconfig', '.config/git/config', '.config/mise/config.toml'],
];

/** Only setup on the base gets these at all. */
export const PACKAGE_CREDENTIALS = [
  ...['.netrc', '.bundle/config', '.config/pypoetry/auth.toml', '.m2/settings-security.xml'],
  ...['.composer/auth.json', '.config/composer/auth.json', '.gradle/init.gradle'],
];

/** Where tools record the variables that they were given. */
export const LOGS = ['.gradle/daemon', '.npm/_logs'];

/** Folders that hold the files of many programs, or secrets beside programs. None is a toolchain's root. */
export const GENERAL_FOLDERS = [
  ...['', '.config', '.cache', '.local', '.local/share', '.local/state', '.local/share/pnpm', '.cargo', '.m2'],
  ...['.gradle', '.bun', '.yarn', 'go', 'Library', 'Library/Application Support', 'Library/Caches', 'Library/pnpm'],
  ...['Desktop', 'Documents', 'Downloads'],
];

/**
 * What tools find without `PATH`. The number is how many levels of folders a tool writes in, which a home made of
 * links must have as its own.
 */
export const TOOLCHAINS: Record<string, number> = {
  '.rustup': 2,
  '.cargo/bin': 1,
  '.cargo/env': 0,
  'go/bin': 1,
  sdk: 1,
  '.nvm': 0,
  '.volta': 3,
  '.local/share/fnm': 2,
  'Library/Application Support/fnm': 2,
  '.cache/node/corepack': 3,
  '.local/share/pnpm/.tools': 2,
  'Library/pnpm/.tools': 2,
  '.local/share/pnpm/global': 0,
  '.local/share/pnpm/nodejs': 1,
  'Library/pnpm/global': 0,
  'Library/pnpm/nodejs': 1,
  '.yarn/lib': 0,
  '.yarn/berry/cache': 1,
  '.pyenv': 0,
  '.python-version': 0,
  '.local/bin': 1,
  '.local/lib': 3,
  'Library/Python': 4,
  '.local/share/uv/python': 1,
  '.local/share/uv/tools': 1,
  '.config/uv/.python-version': 0,
  '.asdf': 0,
  '.tool-versions': 0,
  '.local/share/mise': 3,
  '.local/state/mise': 2,
  '.rbenv': 0,
  '.gem': 3,
  '.local/share/gem': 3,
  '.sdkman': 0,
  '.jdks': 0,
  'Library/Java': 0,
  '.gradle/wrapper': 4,
  '.gradle/jdks': 1,
  '.m2/wrapper': 3,
  '.m2/toolchains.xml': 0,
  '.dotnet': 1,
  '.cache/ms-playwright': 1,
  '.cache/puppeteer': 2,
  '.cache/Cypress': 1,
  '.cache/pypoetry/virtualenvs': 1,
  'Library/Caches/ms-playwright': 1,
  'Library/Caches/Cypress': 1,
  'Library/Caches/pypoetry/virtualenvs': 1,
  '.config/git/ignore': 0,
  '.config/git/attributes': 0,
};

export const INSTALLED_PROGRAMS = ['.local/bin', '.cargo/bin', 'go/bin'];

/** Version managers look for these in each folder above the one that they run in. */
export const VERSION_FILES = [
  ...['.python-version', '.node-version', '.nvmrc', '.ruby-version', '.java-version', '.go-version', '.tool-versions'],
  ...['rust-toolchain', 'rust-toolchain.toml'],
];

/** Dependencies that live in the home folder. Setup fills its own; other commands read setup's, or else the user's. */
export const DEPENDENCY_STORES: Record<string, number> = {
  '.cargo/registry': 3,
  '.cargo/git': 2,
  'go/pkg/mod': 1,
  'go/pkg/sumdb': 2,
  '.m2/repository': 1,
  '.gradle/caches/modules-2': 2,
  '.nuget/packages': 1,
  '.local/share/virtualenvs': 1,
};

/** Where the packages that pip has installed are kept as wheels, since its own cache needs the index. */
export const REPACKED_WHEELS = '.cache/wheels';

/**
 * Where tools keep what they have downloaded, by its version or its content. They take from these only what a project
 * asks for, so one tree's setup may start with another's. Anything else in a home could stand in for a missing step.
 */
export const DOWNLOADS = [
  ...['.npm/_cacache', '.local/share/pnpm/store', 'Library/pnpm/store', '.bun/install/cache'],
  ...['.yarn/berry/cache', '.yarn/berry/metadata', '.cache/node/corepack', '.local/share/uv/python'],
  ...['.cargo/registry', '.cargo/git', 'go/pkg/mod', 'go/pkg/sumdb', '.nuget/packages', '.bundle/cache'],
  ...['.m2/repository', '.m2/wrapper', '.gradle/caches/modules-2', '.gradle/wrapper', '.gradle/jdks'],
  ...['.cache', 'Library/Caches'].flatMap((caches) =>
    [
      ...['pnpm', 'yarn', 'Yarn', 'deno', 'node-gyp', 'ms-playwright', 'puppeteer', 'Cypress', 'composer', 'go-build'],
      ...['pip', 'uv', 'pipenv', 'pypoetry/cache', 'pypoetry/artifacts'],
    ].map((tool) => `${caches}/${tool}`),
  ),
  REPACKED_WHEELS,
];

/** Caches that tools write deep inside and can do without. A home made of links starts them empty. */
export const DEEP_CACHES = [
  ...['.npm', '.cache/go-build', '.cache/uv', '.cache/pip', '.bun/install/cache', '.gradle/daemon', '.gradle/.tmp'],
  ...['.local/share/pnpm/store', 'Library/pnpm/store', 'Library/Caches/pip'],
];

/** Variables that move something above, the narrowest first. In the sandbox they lead to the private home. */
export const MOVED_PATHS: Record<string, string> = {
  NPM_CONFIG_USERCONFIG: '.npmrc',
  npm_config_userconfig: '.npmrc',
  PIP_CONFIG_FILE: '.config/pip/pip.conf',
  UV_CONFIG_FILE: '.config/uv/uv.toml',
  GIT_CONFIG_GLOBAL: '.gitconfig',
  COREPACK_HOME: '.cache/node/corepack',
  UV_PYTHON_INSTALL_DIR: '.local/share/uv/python',
  UV_TOOL_DIR: '.local/share/uv/tools',
  MISE_DATA_DIR: '.local/share/mise',
  PNPM_HOME: '.local/share/pnpm',
  NUGET_PACKAGES: '.nuget/packages',
  GOMODCACHE: 'go/pkg/mod',
  GOPATH: 'go',
  RUSTUP_HOME: '.rustup',
  CARGO_HOME: '.cargo',
  VOLTA_HOME: '.volta',
  GRADLE_USER_HOME: '.gradle',
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
  XDG_CACHE_HOME: '.cache',
};

/** Variables that name a toolchain's folders, which are shown where they are. */
export const TOOLCHAIN_VARIABLE = new RegExp(
  `^(${[
    '(PYENV|RBENV|NODENV|GOENV|JENV|DOTNET|FLUTTER|VCPKG|ANDROID_SDK|ASDF_DATA|NVM|FNM|ASDF|SDKMAN)_(ROOT|DIR)',
    '(JAVA|JDK|M2|MAVEN|GRADLE|ANDROID|ANDROID_NDK|GEM|PROTO|WORKON|CUDA)_HOME',
    'GOROOT|VIRTUAL_ENV|CONDA_PREFIX|BUN_INSTALL|EMSDK|PLAYWRIGHT_BROWSERS_PATH|SSL_CERT_DIR|PERL5LIB|CPATH',
    '(LD_LIBRARY|DYLD_LIBRARY|LIBRARY|PKG_CONFIG|CMAKE_PREFIX|NODE|GEM)_PATH',
  ].join('|')})$`,
);

/** Where the user keeps what is usually at `path` in the home folder. */
export function placeOf(path: string): string {
  for (const [variable, usual] of Object.entries(MOVED_PATHS)) {
    const moved = isWithin(usual, path) ? process.env[variable]?.split(':')[0] : undefined;
    if (moved && isAbsolute(moved)) return join(moved, path.slice(usual.length));
  }
  return join(homedir(), path);
}
