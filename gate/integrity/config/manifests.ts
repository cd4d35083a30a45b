/** The settings in shared files that decide what a test run does, as patterns for `a.b = value` lines. */
export const MANIFESTS: { file: RegExp; format?: 'ini' | 'lines'; settings: RegExp }[] = [
  {
    file: /(?:^|\/)package\.json$/,
    settings: /^(?:jest|vitest|mocha|ava|tap|nyc|c8|jasmine|wireit\.test[^.]*)[. ]/,
  },
  {
    file: /(?:^|\/)pyproject\.toml$/,
    settings:
      /^tool\.(?:pytest|tox\.(?:env_run_base\.commands|legacy)|nox|coverage\.(?:report|run)\.(?:fail_under|omit|exclude|include|source)|(?:poe\.tasks|pdm\.scripts|taskipy\.tasks|hatch\.envs\.[^.]+\.scripts)\.\w*test)|^(?:project\.entry-points|tool\.poetry\.plugins)\.pytest11/,
  },
  {
    file: /(?:^|\/)setup\.cfg$/,
    format: 'ini',
    settings:
      /^(?:tool:pytest|pytest|tox:|testenv|nosetests|aliases\.test|coverage:(?:report|run)\.(?:fail_under|omit|exclude|include|source)|options\.entry_points\.pytest11)/,
  },
  {
    file: /(?:^|\/)tox\.ini$/,
    format: 'ini',
    settings: /^(?:pytest\.|testenv\.commands)/,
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
  { file: /(?:^|\/)composer\.json$/, settings: /^scripts\.(?:test|check|lint|analy[sz]e|ci|phpunit|phpstan)s?[ .]/ },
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
    settings: /^ignore\b|^godebug\b|^\w+=|(?:testify|gomega|ginkgo|go-cmp|gotest\.tools)\S*(?: \S+)? =>/,
  },
  {
    file: /(?:^|\/)\.editorconfig$/,
    format: 'lines',
    settings: /^dotnet_\S*\.severity ?= ?(?:none|silent|suggestion)/,
  },
  { file: /\.pth$/, format: 'lines', settings: /^(?!.*\0)/ },
];

/** Settings that come with a new test or a new version, and switch nothing off. */
export const HARMLESS_SETTING =
  /^(?:[^ ]*\.)?(?:markers|deps|dependency_groups|extras|requires|min_?version|description|log_(?:cli_)?level) =/;
/** pytest's options for how it reports, and for being stricter. */
export const HARMLESS_OPTION =
  /(?<=[\s"])(?:-r\w+|-[vqls]+|--(?:verbose|showlocals|strict(?:-\w+)?|(?:capture|color|tb|durations)=\w+))(?=[\s"]|$)/g;

/** The same for the tools of a `package.json` script, and how soon they give up. */
export const HARMLESS_SCRIPT_OPTION =
  / --(?:bail|cache|verbose|(?:no-)?colou?rs?|reporter[ =](?:spec|dot|list|tap|default|verbose))(?=[ "](?!\d))/g;

/** Manifest sections that configure a tool, and matter when a verifier runs that tool. */
export const TOOL_SETTING =
  /^(?:tool\.|(?:workspace\.)?lints\.)?(tox|testenv(?!:(?:docs|release|publish))|ruff|mypy|pyright|flake8|pylint|clippy|eslint(?=Config|Ignore))/;

/** Before Go 1.22 a loop shares its variable, so parallel subtests all check the last row. */
export const GO_WITH_OWN_VARIABLES = /^go 1\.(?=2[2-9]|[3-9]\d)/gm;

/**
 * Build files that list their checks. What `checks` matches may be added but not lost, and what `switches` matches may
 * not change at all. Both see trimmed lines without comments, and no spaces around `(`, `,`, `:` or `=`.
 */
export const BUILD_LISTS: { file: RegExp; checks?: RegExp; switches?: RegExp }[] = [
  { file: /(?:^|\/)pom\.xml$/, checks: /<module>[^<]*/g },
  { file: /(?:^|\/)settings\.gradle(?:\.kts)?$/, checks: /(?<=^include\b.{0,999}["']:?)[\w:-]+(?=["'])/gm },
  {
    file: /(?:^|\/)CMakeLists\.txt$/,
    checks:
      /^(?:add_test|enable_testing|\w+_discover_tests|(?:add_subdirectory|include|option)(?=\([^)]{0,99}test))\([^)]*\)|\b[\w-]{0,99}test[\w-]{0,99}\.c(?:pp|c|xx)?\b|-Werror(?!=)/gim,
    switches:
      /\b(?:DISABLED|WILL_FAIL|SKIP_RETURN_CODE|(?:SKIP|PASS)_REGULAR_EXPRESSION)\b|-DNDEBUG|^if\((?:FALSE|OFF|0)\)/gm,
  },
  { file: /(?:^|\/)tests?\/(?:\w+\/){0,5}CMakeLists\.txt$/, checks: /\b[\w-]{1,99}\.c(?:pp|c|xx)?\b/g },
  { file: /(?:^|\/)go\.mod$/, checks: GO_WITH_OWN_VARIABLES },
  { file: /(?:^|\/)go\.work$/, checks: /(?<=^|^use )\.\S*/gm },
  { file: /(?:^|\/)meson\.build$/, checks: /^(?:test|subdir)\('[^']*'/gm, switches: /should_fail:true/g },
  {
    file: /\.(?:[cf]sproj|props)$/,
    checks: /<(?:TreatWarningsAsErrors>true|Nullable>enable|Threshold>\d+)|Microsoft\.NET\.Test\.Sdk/g,
    switches:
      /<(?:Compile Remove=[^>]*|IsTestProject>false|EnableDefaultCompileItems>false|(?:VSTestTestCaseFilter|NoWarn)>[^<]*)/g,
  },
  { file: /\.slnx?$/, checks: /[\w.]{0,99}Tests?\.[cf]sproj/g },
  {
    file: /(?:^|\/)Package\.swift$/,
    checks: /\.testTarget\(\s?name:"[^"]*"/g,
    switches: /\bexclude:\[[^\]]*(?:Tests?\.swift)/g,
  },
  {
    file: /(?:^|\/)Rakefile$/,
    checks: /(?<=^task\W{1,3}default\b.{0,200})\b\w+|\b(?:Rake|Test)Task\b/gm,
    switches: /\.(?:pattern|exclude_pattern|test_files|rspec_opts|fail_on_error)\b.*/g,
  },
  {
    file: /(?:^|\/)\.env\.test(?:ing)?(?:\.local)?$/,
    checks: /^.+/gm,
    switches:
      /^(?:export )?(?:(?:\w*_)?(?:SKIP|DISABLED?|BYPASS|IGNORE|MOCKS?|FAKE|STUB|CI)(?:_\w*)?=\W?(?:1|true|yes|on)\b|(?:NODE_OPTIONS|PYTEST_ADDOPTS|GOFLAGS)=.*)/gim,
  },
  { file: /(?:^|\/)mix\.exs$/, switches: /\b(?:test_paths|test_pattern|threshold|test):.*/g },
];

export const WORKSPACE_LISTS = /^(?:workspaces(?:\.packages)?|packages|workspace\.members) = (\[.*\])$/;
export const BUILD_FILE = /(?:^|\/)(?:pom\.xml|[^/]+\.gradle(?:\.kts)?|vite\.config\.[cm]?[jt]s)$/;
export const MAKEFILE = /(?:^|\/)(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|[^/]+\.mk)$/;
export const TEST_SCRIPT = /^(?:pre|post)?test(?:$|[:_-])/;

export function isManifest(path: string): boolean {
  return (
    BUILD_FILE.test(path) || MAKEFILE.test(path) || [...MANIFESTS, ...BUILD_LISTS].some(({ file }) => file.test(path))
  );
}
