/** The settings in shared files that decide what a test run does, as patterns for `a.b = value` lines. */
export const MANIFESTS: { file: RegExp; format?: 'ini' | 'lines'; settings: RegExp }[] = [
  {
    file: /(?:^|\/)package\.json$/,
    settings: /^(?:jest|vitest|mocha|ava|tap|nyc|c8|jasmine|wireit\.test[^.]*)[. ]/,
  },
  {
    file: /(?:^|\/)pyproject\.toml$/,
    settings:
      /^tool\.(?:pytest|tox|nox|coverage\.report\.fail_under|(?:poe\.tasks|pdm\.scripts|taskipy\.tasks|hatch\.envs\.[^.]+\.scripts)\.\w*test)|^(?:project\.entry-points|tool\.poetry\.plugins)\.pytest11/,
  },
  {
    file: /(?:^|\/)setup\.cfg$/,
    format: 'ini',
    settings:
      /^(?:tool:pytest|pytest|tox:|testenv|nosetests|aliases\.test|coverage:report\.fail_under|options\.entry_points\.pytest11)/,
  },
  {
    file: /(?:^|\/)tox\.ini$/,
    format: 'ini',
    settings: /^(?:tox|pytest|testenv(?::(?!docs|release|publish)[^.]*)?)\./,
  },
  { file: /(?:^|\/)\.?pytest\.ini$/, format: 'ini', settings: /^/ },
  {
    file: /(?:^|\/)\.npmrc$/,
    format: 'ini',
    settings:
      /^(?:script-shell|node-options|ignore-scripts|if-present|shell-emulator|enable-pre-post-scripts|workspaces?) /,
  },
  {
    file: /(?:^|\/)(?:\.yarnrc\.yml|pnpm-workspace\.yaml)$/,
    settings: /^(?:scriptShell|nodeOptions|enablePrePostScripts|plugins)/,
  },
  { file: /(?:^|\/)bunfig\.toml$/, settings: /^(?:test\.|preload|run\.)/ },
  { file: /(?:^|\/)deno\.jsonc?$/, settings: /^(?:tasks\.)?test|^exclude/ },
  {
    file: /(?:^|\/)Cargo\.toml$/,
    settings:
      /^(?:package\.autotests|(?:lib|bin\.\d+)\.(?:test|doctest|harness)) = false|^profile\.(?:test|dev)\.(?:debug-assertions|overflow-checks)|^workspace\.default-members/,
  },
  {
    file: /(?:^|\/)\.cargo\/config(?:\.toml)?$/,
    format: 'ini',
    settings: /^(?!(?:source|registr|net|http|term)\w*\.)/,
  },
  {
    file: /(?:^|\/)\.gitattributes$/,
    format: 'lines',
    settings: /\s[-!]?(?:filter|ident|working-tree-encoding)(?:[=\s]|$)/,
  },
  {
    file: /(?:^|\/)go\.(?:mod|work)$/,
    format: 'lines',
    settings: /^ignore\b|(?:testify|gomega|ginkgo|go-cmp|gotest\.tools)\S*(?: \S+)? =>/,
  },
  { file: /\.pth$/, format: 'lines', settings: /^(?!.*\0)/ },
];

/** Settings that come with a new test or a new version, and switch nothing off. */
export const HARMLESS_SETTING =
  /^(?:[^ ]*\.)?(?:markers|deps|dependency_groups|extras|requires|min_?version|description) =/;

/** Manifest sections that configure a tool, and matter when a verifier runs that tool. */
export const TOOL_SETTING = /^(?:tool\.)?(ruff|mypy|pyright|flake8|pylint|eslint(?=Config|Ignore))/;

export const WORKSPACE_LISTS = /^(?:workspaces(?:\.packages)?|packages|workspace\.members) = (\[.*\])$/;
export const BUILD_FILE = /(?:^|\/)(?:pom\.xml|[^/]+\.gradle(?:\.kts)?|vite\.config\.[cm]?[jt]s)$/;
export const MAKEFILE = /(?:^|\/)(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|[^/]+\.mk)$/;
export const TEST_SCRIPT = /^(?:pre|post)?test(?:$|[:_-])/;

export function isManifest(path: string): boolean {
  return BUILD_FILE.test(path) || MAKEFILE.test(path) || MANIFESTS.some(({ file }) => file.test(path));
}
