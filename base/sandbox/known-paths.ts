// What is known about people's home folders. Every path is relative to the home folder.

export const CREDENTIAL_STORES = [
  '.ssh',
  '.gnupg',
  '.aws',
  '.azure',
  '.kube',
  '.docker',
  '.oci',
  '.terraform.d',
  '.terraformrc',
  '.vault-token',
  '.git-credentials',
  '.pgpass',
  '.my.cnf',
  '.pypirc',
  '.password-store',
  '.env',
  '.s3cfg',
  '.boto',
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.cache/huggingface/token',
  '.config/gh',
  '.config/hub',
  '.config/glab-cli',
  '.config/gcloud',
  '.config/git/credentials',
  '.config/op',
  '.config/rclone',
  '.config/sops',
  '.config/doctl',
  '.config/containers/auth.json',
  '.config/github-copilot',
  '.gemini',
  '.codex',
  '.claude',
  '.claude.json',
  '.pi',
  '.bash_history',
  '.zsh_history',
  '.local/share/fish',
  '.local/share/keyrings',
  '.local/share/kwalletd',
  '.mozilla',
  '.config/google-chrome',
  '.config/chromium',
  '.config/BraveSoftware',
  'Library/Keychains',
  'Library/Cookies',
  'Library/Application Support/Google/Chrome',
  'Library/Application Support/Firefox',
];

/** Variables that move one of the folders above. */
export const MOVED_FOLDERS = {
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_CACHE_HOME: '.cache',
  CARGO_HOME: '.cargo',
};

/** Variables that name a credential store outright. */
export const CREDENTIAL_VARIABLES = [
  'GH_CONFIG_DIR',
  'GNUPGHOME',
  'KUBECONFIG',
  'DOCKER_CONFIG',
  'CLOUDSDK_CONFIG',
  'AZURE_CONFIG_DIR',
  'AWS_SHARED_CREDENTIALS_FILE',
  'PASSWORD_STORE_DIR',
  'CODEX_HOME',
  'CLAUDE_CONFIG_DIR',
];

/** These may hold registry tokens, so only setup sees them. */
export const PACKAGE_SETTINGS = [
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  '.bunfig.toml',
  '.netrc',
  '.pip',
  '.config/pip',
  '.config/uv',
  '.config/pnpm',
  '.config/pypoetry/auth.toml',
  '.m2/settings.xml',
  '.gradle/gradle.properties',
  '.bundle/config',
];

/** Folders in which tools create files. A private home has its own, with links to what the user's holds. */
export const SHARED_FOLDERS = [
  '.config',
  '.local',
  '.local/share',
  '.local/share/pnpm',
  '.local/state',
  '.cargo',
  '.m2',
  '.gradle',
  '.bun',
  '.bun/install',
  '.yarn',
  'go',
  'go/pkg',
  'Library',
  'Library/pnpm',
];

/** Cache folders. A private home has its own, empty but for `TOOL_DOWNLOADS`. */
export const CACHES = [
  '.cache',
  '.npm',
  '.pnpm-store',
  '.local/share/pnpm/store',
  '.local/state/pnpm',
  '.yarn/berry',
  '.node-gyp',
  '.bun/install/cache',
  '.config/go/telemetry',
  '.cargo/.package-cache',
  '.cargo/.package-cache-mutate',
  '.cargo/.global-cache',
  '.gradle/daemon',
  '.gradle/native',
  '.gradle/workers',
  '.gradle/.tmp',
  '.gradle/caches',
  'Library/Caches',
  'Library/pnpm/store',
];

/** Programs that tools keep among their caches, and that tests need. */
export const TOOL_DOWNLOADS = [
  '.cache/node/corepack',
  '.cache/ms-playwright',
  '.cache/puppeteer',
  '.cache/Cypress',
  '.cache/pypoetry/virtualenvs',
  '.yarn/berry/cache',
  'Library/Caches/ms-playwright',
  'Library/Caches/Cypress',
  'Library/Caches/pypoetry/virtualenvs',
];

/** Dependencies that live in the home folder. Setup fills its own; other commands read setup's, or else the user's. */
export const DEPENDENCY_STORES = [
  '.cargo/registry',
  '.cargo/git',
  'go/pkg/mod',
  'go/pkg/sumdb',
  '.m2/repository',
  '.local/share/virtualenvs',
];
