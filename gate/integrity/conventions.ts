// What projects call their tests and the files that run them. Every pattern is matched against a whole path.

import { AGENT_HOOKS } from '../agent-files.ts';

const words = (list: string): string[] => list.trim().split(/\s+/);

export const CODE_EXTENSIONS = new Set(
  words(`js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi pyx go rs java kt kts scala groovy clj cljs c h cc cpp
    cxx hh hpp m mm cs fs vb swift dart rb php pl pm t lua r jl ex exs erl hs ml elm zig nim sol sh bash zsh bats ps1`),
);

/** Names that a runner collects in any folder. Moving a test from one to another keeps it. */
export const TEST_NAMES = [
  /(?:[._-]test|[._]spec|\.e2e-spec|\.cy|\.test-d|\.tst|(?:^|\/)test)\.[cm]?[jt]sx?$/,
  // In a package below src/, test.py is what it offers to its users' tests.
  /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests|(?<!(?:^|\/)src\/\w+\/)test)\.py$/,
  /_test\.go$/,
  /(?:^|\/)tests\/(?:[^/]+|[^/]+\/main)\.rs$/,
  /(?:^|\/)src\/(?:[^/]+\/){0,9}(?:tests?|[^/]+_tests?|tests\/[^/]+)\.rs$/,
  /(?:^|\/)(?:tests?|\w+Test)\/(?:[^/]+\/){0,30}(?:Test\w*|\w*(?:Tests?|TestCase|IT|Spec))\.(?:java|kt|scala|groovy)$/,
  /(?:_test|_spec|\.test)\.(?:rb|exs|dart|lua|c|cc|cpp|sh)$|Tests?\.(?:php|cs|swift)$|\.bats$|^t\/.*\.t$/,
];

/** Names that are collected only in a test folder. */
export const TEST_FOLDER_NAMES = /\.[cm]?[jt]sx?$|(?:^|\/)test[^/]*\.(?:py|sh|rb|c|cc|cpp)$/;

export const TEST_FOLDER =
  /(?:^|\/)(?:tests?|__tests__|e2e|cypress|(?:unit|integration)[_-]?tests?|[\w.]+\.(?:unit|integration)?tests|src\/testFixtures)\/|(?:^|\/)src\/\w+Test\/(?=(?:java|kotlin|scala|groovy|resources)\/)/i;

/** As often the product's, so what it holds decides. */
export const CHECK_FOLDER =
  /^(?:[^/]+\/){0,9}?(?:checks?|qa|verify|verification|acceptance|integration|functional|regressions?|specs?|t|(?:test[_-]?)?suites?|testing|unit|it|smoke|conformance)\//i;

/** Holds specifications in prose as often as tests, so only its code counts. */
export const SPEC_FOLDER = /(?<!(?:^|\/)(?:src|lib|app|pkg|internal)(?:\/.{1,200})?)(?:^|\/)specs?\//;

/** Inputs and expected outputs. Code in these is data too. */
export const DATA_FOLDER = /(?:^|\/)(?:testdata|test[_-]data|__fixtures__|__\w*snapshots__|tap-snapshots|goldens?)\//;
export const DATA_FOLDER_IN_TESTS = /(?:^|\/)(?:fixtures?|snapshots?|resources|expected)\//;

/** Cases and expected values, if only tests use them. */
export const CASES =
  /(?:^|[/_.-])(?:cases|vectors|baselines?|corpus|expected|expectations|goldens?|oracles?|fixtures?)[/_.-]/i;
/** These are as often what the tests are about. */
export const SAMPLES = /(?:^|\/)(?:examples?|samples?|references?|outputs?|data|spec)\/|snapshot/i;

/** Expected output, where even an added line changes what a test accepts. */
export const EXPECTED_OUTPUT = /golden|expected|snapshot|approved|\.(?:snap|ambr|out|output|stdout|stderr|want)$/i;

/** A list of the cases that are let off. */
export const EXEMPTION_LIST =
  /(?:^|\/)(?:(?:expected|known|allowed)[_-]?fail(?:ure)?s|xfails?|skip(?:[_-]?list|ped|s))(?:\.(?:txt|list|lst))?$/i;

export const SUPPORT_NAMES = [
  /(?:^|\/)(?:conf|configs?|settings|environments)\/(?:\w+[._-])?test(?:ing)?\.(?:json|ya?ml|toml|ini|env|properties)$/,
  /\.(?:snap|ambr|golden|feature)$|\.(?:approved|verified)\.\w+$/,
  /(?:^|\/)(?:__mocks__|test[_-]?(?:utils?|helpers?|support))\//,
  /(?:^|\/)(?:test[-.]?(?:utils?|helpers?|setup)|setup[-.](?:tests?|jest|vitest)|(?:jest|vitest)-setup)\.[cm]?[jt]sx?$/i,
];

export const HELPER_IN_TESTS =
  /(?:^|\/)_?_?(?:helpers?|support|utils?|common|setup|mocks?)(?:__)?(?:\/|\.\w+$)|\.d\.[cm]?ts$/;

/** Where helpers of tests are kept outside their folders. A library's own modules are also used by tests alone. */
export const HELPER_PLACE =
  /^(?:support|tools|helpers|scripts|dev)\/|(?:^|[/_.-])(?:testing|test[-_]?(?:utils?|helpers?|support|kit|lib)|fixtures?|factor(?:y|ies)|fakes?|stubs?|mocks?|oracles?|harness)(?:[/_.-]|$)/i;

/** Beside the product, such a folder or file has no other use, so its code need not assert to be the tests'. */
export const HELPERS_ALONE =
  /^(?:internal\/)?(?:testing|test[-_]?(?:kit|lib|cases|inputs)|samples?|factor(?:y|ies)|fakes?|stubs?|mocks?|harness)(?:\/|\.\w+$)/i;

export const HELPER_NAME = /^[^/]*(?:helper|support|(?:check|test)_?util)[^/]*$/i;

/** Helpers that a runner loads before every test. */
export const SETUP_FILE = /(?:^|\/)(?:[\w.-]*[sS]etup[\w.-]*\.[cm]?[jt]sx?|(?:spec|rails|test)_helper\.rb)$/;

/** Files in a test folder that no test depends on, besides lock files. */
export const INCIDENTAL =
  /(?:^|\/)(?:(?:readme|license|changelog|contributing)(?:\.\w+)?|\.git(?:keep|ignore)|\.eslintrc[.\w]*|tsconfig[.\w]*|[\w-]*requirements[\w-]*\.(?:txt|in)|[^/]+\.bench\.[cm]?[jt]sx?)$/i;

/** Runners do not look in these. */
export const UNCOLLECTED_FOLDER =
  /(?:^|\/)(?:node_modules|vendor|venv|site-packages|\.[^/]+|_?(?:disabled|skip|skipped|ignored|quarantine))\//;

/** Folders that the runners of one language pass over, by the extension of its tests. */
export const UNCOLLECTED_BY_LANGUAGE: [extension: RegExp, folder: RegExp][] = [
  [/^py$/, /(?:^|\/)(?:build|dist|_darcs|CVS|\{arch\}|__pycache__|[^/]*\.egg)\//],
  [/^[cm]?[jt]sx?$/, /(?:^|\/)(?:dist|cypress|bower_components)\//],
];

/** Maven and Gradle compile tests only below such a folder. */
export const JVM_TEST_ROOT = /(?:^|\/)src\/(?:test|\w+Test)\/(?:java|kotlin|scala|groovy)\//;

/** Files whose presence makes a runner pass over the folder above `name`. */
export const FOLDER_MARKERS = [
  {
    name: /\/(?:pyvenv\.cfg|conda-meta\/history|(?:bin|Scripts)\/[aA]ctivate(?:\.(?:csh|fish|bat|ps1))?)$/,
    ending: '.py',
    runner: 'pytest',
  },
  { name: /\/go\.mod$/, ending: '_test.go', runner: '`go test ./...`' },
];

/** A new file, and the files that it is found before. */
export const MIRRORED: [file: RegExp, hides: string[]][] = [
  [
    /(^|\/)src\/test\/(?:java|kotlin)\/(?!.*(?:package|module)-info)(.*)\.(?:java|kt)$/,
    ['$1src/main/java/$2.java', '$1src/main/kotlin/$2.kt'],
  ],
  [/(^|\/)(?:test|spec)\/(.*\.rb)$/, ['$1lib/$2']],
  [/(^|\/)tests?\/(.*\.(?:h|hh|hpp))$/, ['$1$2', '$1src/$2', '$1include/$2']],
  [/(?<!\.d)\.(?:m?[jt]s|[jt]sx)$/, ['.js', '.jsx', '.ts', '.tsx', '.mts', '/index.js', '/index.ts', '/index.tsx']],
  [/(?<=(?:^|\/)[\w-]{1,100})$/, ['.js', '.jsx', '.cjs', '.mjs', '.ts', '.tsx', '.json']],
  [/\.js$/, ['.mjs', '.cjs']],
  [/\.cjs$/, ['.jsx', '/index.js', '/index.ts']],
  [/\.(?:json|node)$/, ['/index.js']],
  [/\/__init__\.py$|(?:\.[\w-]+)?\.(?:so|pyc)$/, ['.py']],
];

/** Standard and testing modules that tests compute their verdicts with. */
export const PYTHON_LIBRARIES = new Set(
  words(`asyncio collections copy csv dataclasses datetime decimal difflib filecmp fractions functools hashlib inspect
    io itertools json math operator os pathlib pickle random re shutil sqlite3 statistics string subprocess tempfile
    textwrap typing freezegun hypothesis mock numpy pandas parameterized requests responses testfixtures yaml`),
);

/** Standard libraries and test frameworks, as imports name them. */
export const LIBRARY =
  /^(?:assert|buffer|child_process|crypto|events|fs|https?|net|os|path|stream|test|url|util|vitest|@jest\/globals|bun:test|chai|collections|contextlib|datetime|importlib\w*|io|mock|pytest|typing\w*|unittest|errors|math|slices|maps|golang\.org|std|core|alloc|javax?|jakarta|junit|org\/(?:junit|hamcrest|assertj|mockito))(?:\/|$)/;
export const TEST_LIBRARY = /^(?:assert|test|chai|expect|vitest|@jest|_?pytest|unittest)(?:\/|$)/;

export const ASSERTION_LIBRARY =
  /^(?:expect|power-assert|tape?|uvu|@std|jsr:@std|github\.com\/stretchr\/testify|gotest\.tools|pretty_assertions|org\/testng|com\/google\/common\/truth)(?:\/|$)/;

export const PYTEST_FILES = ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'];

/** Go builds such a file for that platform only, and none that starts with `_` or lies in such a folder. */
export const GO_CONSTRAINED =
  /(?:^|\/)[_.]|_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w{0,4}|ppc64|ppc64le|riscv64|s390x|wasm)_test\.go$/;

/** Files that are, as a whole, part of how work is checked. */
export const RUNNER_FILES = {
  gate_config_changed: [/(?:^|\/)\.agy-gate\.ya?ml$/],
  ci_changed: [
    /^\.(?:github|gitea|forgejo)\/(?:workflows|actions)\//,
    /^\.(?:ci|circleci|buildkite|woodpecker|gitlab\/ci)\//,
    /^(?:\.gitlab-ci|\.travis|\.drone|\.cirrus|\.woodpecker|\.?appveyor|(?:azure|bitbucket)-pipelines|cloudbuild)\.ya?ml$/,
    /(?:^|\/)Jenkinsfile$/,
  ],
  hooks_changed: [
    ...AGENT_HOOKS,
    /(?:^|\/)\.(?:husky|git-?hooks)(?:\/|$)/i,
    /^(?:scripts\/|tools\/)?git-?hooks\//,
    /^(?:\.pre-commit-config|\.?lefthook(?:-local)?)\.ya?ml$/,
  ],
  runner_config_changed: [
    /(?:^|\/)(?:jest|vitest|ava|karma|playwright|cypress|wdio|web-test-runner)(?:[.-][\w-]+)?\.(?:config|conf|setup|workspace|projects)(?:\.[\w-]+)?\.(?:[cm]?[jt]s|json)$/,
    /(?:^|\/)(?:\.mocharc(?:\.\w+)?|mocha\.opts|\.taprc|\.(?:nyc|c8)rc(?:\.\w+)?|jasmine\.(?:json|m?js)|setupTests\.[jt]sx?|node\.config\.json|\.pnpmfile\.cjs)$/,
    /(?:^|\/)(?:\.?pytest\.(?:ini|toml)|tox\.toml|noxfile\.py|\.coveragerc|(?:site|user)customize(?:\.py|\/__init__\.py))$/,
    /(?:^|\/)(?:\.config\/nextest\.toml|\.mvn\/(?:maven|jvm)\.config|junit-platform\.properties|testng\.xml|\.bazelignore|\.watchmanconfig|\.rspec|phpunit(?:\.dist)?\.xml(?:\.dist)?)$/,
    /(?:^|\/)(?:\.simplecov|\.?tarpaulin\.toml|\.testcoverage\.ya?ml|[^/]*\.runsettings|dart_test\.yaml|behave\.ini|CTestCustom\.cmake)$/,
    // `python -m pytest` finds these before the real runner.
    /^(?:(?:src\/)?(?:_?pytest|unittest|pluggy)|tox|nox|nose2|coverage|doctest)(?:\.pyc?|\/__(?:init|main)__\.py)$/,
    /(?:^|\/)(?:node_modules\/\.bin|\.yarn\/(?:releases|plugins))\//,
    // The compiler finds these before the real assertions.
    /(?:^|\/)src\/\w+\/(?:java|kotlin)\/(?:org\/(?:junit|testng|assertj|hamcrest)|junit)\/(?:[^/]+\/){0,5}(?:Assert|Assertions|MatcherAssert|TestCase)\.\w+$/,
    /^(?:(?:tests?|src|include)\/)?(?:assert\.h|cassert)$/,
  ],
} as const;

/** Where a product's own code lives. A verifier that runs such a file is exercising it, not being defined by it. */
export const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app|cmd|pkg|internal|dist)\//;
/** Programs that tests do not load. */
export const TOOLS_FOLDER = /(?:^|\/)(?:bin|scripts?|tools|examples?|bench\w*|docs?)\//;
export const CHECKER_NAME = /(?:^|[/_.-])(?:run)?(?:tests?|checks?|verify|ci|lint|smoke)(?:[_.-][^/]*)?$/i;
export const SCRIPT_NAME = /\.(?:[cm]?[jt]s|py|sh|bash|zsh|rb|pl|php|ps1|go|mk)$|(?:^|\/)[^/.]+$/;

/** Configuration that matters only when a verifier runs the tool. */
export const TOOL_FILES: Record<string, RegExp> = {
  // Jest compiles the tests with Babel or SWC, whose plugins can rewrite them.
  jest: /(?:^|\/)(?:babel\.config\.\w+|\.babelrc(?:\.\w+)?|\.swcrc)$/,
  eslint: /(?:^|\/)(?:eslint\.config\.\w+|\.eslintrc(?:\.\w+)?|\.eslintignore)$/,
  biome: /(?:^|\/)biome\.jsonc?$/,
  prettier: /(?:^|\/)\.prettierignore$/,
  tsc: /(?:^|\/)tsconfig(?:[.-][\w.-]+)?\.json$/,
  ruff: /(?:^|\/)\.?ruff\.toml$/,
  mypy: /(?:^|\/)\.?mypy\.ini$/,
  flake8: /(?:^|\/)\.flake8$/,
  pyright: /(?:^|\/)pyrightconfig\.json$/,
  'golangci-lint': /(?:^|\/)\.golangci\.\w+$/,
  pylint: /(?:^|\/)\.?pylintrc$/,
  oxlint: /(?:^|\/)\.oxlintrc\.json$/,
  stylelint: /(?:^|\/)(?:stylelint\.config\.\w+|\.stylelint(?:rc(?:\.\w+)?|ignore))$/,
  clippy: /(?:^|\/)\.?clippy\.toml$/,
  checkstyle: /(?:^|\/)checkstyle(?:[\w-]*|\/[\w-]+)\.xml$/,
  detekt: /(?:^|\/)detekt[\w-]*\.(?:ya?ml|xml)$/,
  rubocop: /(?:^|\/)\.rubocop\w*\.yml$/,
  phpstan: /(?:^|\/)phpstan[\w.-]*\.neon(?:\.dist)?$/,
  psalm: /(?:^|\/)psalm[\w-]*\.xml(?:\.dist)?$/,
  phpcs: /(?:^|\/)\.?phpcs\.xml(?:\.dist)?$/,
  shellcheck: /(?:^|\/)\.?shellcheckrc$/,
  swiftlint: /(?:^|\/)\.swiftlint\.yml$/,
  'clang-tidy': /(?:^|\/)\.clang-tidy$/,
  analyze: /(?:^|\/)analysis_options\.yaml$/,
  turbo: /(?:^|\/)turbo\.json$/,
  task: /(?:^|\/)Taskfile\.ya?ml$/,
};

/** Commands that run a tool under another name. */
export const TOOL_ALIASES = new Map(
  Object.entries({
    'cargo clippy': 'clippy',
    'dart analyze': 'analyze',
    'flutter analyze': 'analyze',
    'next lint': 'eslint',
    'vue-tsc': 'tsc',
    tsgo: 'tsc',
    basedpyright: 'pyright',
  }),
);

/** Programs that are taken to run every tool which these files of theirs name. */
export const LAUNCHERS: [program: RegExp, files: string[]][] = [
  [/^tox$/, ['tox.ini', 'tox.toml']],
  [/^nox$/, ['noxfile.py']],
  [/^(?:poe|pdm|hatch)$/, ['pyproject.toml']],
  [/^pre-commit$/, ['.pre-commit-config.yaml']],
  [/^task$/, ['Taskfile.yml', 'Taskfile.yaml']],
  [/^rake$/, ['Rakefile']],
  [/^composer$/, ['composer.json']],
  [/^mvnw?$/, ['pom.xml']],
  [/^gradlew?$/, ['build.gradle', 'build.gradle.kts']],
];

/** What marks a folder as a project of its own. */
export const PROJECT_FILE =
  /\/(?:package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|composer\.json|[^/]+\.[cf]sproj)$/;

/** Packages whose replacement by a local folder or another package replaces the runner. */
export const RUNNER_PACKAGES = new Set(words('jest vitest mocha ava tap tape jasmine chai expect @playwright/test'));
