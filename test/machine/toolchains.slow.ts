import { execa } from 'execa';
import { quote } from 'shell-quote';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/repo.ts';
import { COMMIT, newUser } from './user.ts';

const { TOOLS, REAL_NVM, REAL_PYENV, REAL_RUST } = process.env;

interface Case {
  /** What it copies of this machine's, without which it is skipped. */
  needs?: string;
  /** Puts the tool in the home folder. It is run there, by whoever runs the tests. */
  copy: string;
  /** What the user's shell profile does. */
  profile: string;
  /** What the user has done in the project before, which fills their folders. */
  before?: string;
  files: Record<string, string>;
  setup?: string;
  verify: string;
}

const copyTo = (path: string, source: string) => `mkdir -p "$(dirname ${path})" && cp -a ${source} ${path}`;
const manager = (name: string) => `cp ${TOOLS}/managers/bin/${name} .local/bin/`;
const python = 'version=$(ls $REAL_PYENV/versions | grep ^3 | sort -V | tail -1)';

const PNPM =
  'pnpm@9.15.0+sha512.76e2379760a4328ec4415815bcd6628dee727af3779aaa4c914e3944156c4299921a89f976381ee107d41f12cfa4b66681ca9c718f0668fa0831ed4c6d8ba56c';
const NODE = {
  files: {
    'package.json':
      '{"name":"app","version":"1.0.0","scripts":{"test":"node a.test.js"},"dependencies":{"is-number":"7.0.0"}}',
    'a.test.js': "require('is-number'); require('assert').match(process.version, /^v22\\./);",
  },
  before: 'npm install',
  setup: 'npm ci',
  verify: 'npm test',
};
const nodeVersion = `v=$(${TOOLS}/node/bin/node -p process.versions.node)`;

const CASES: Record<string, Case> = {
  fnm: {
    ...NODE,
    copy: `${manager('fnm')}; ${nodeVersion}; ${copyTo('.local/share/fnm/node-versions/v$v/installation', `${TOOLS}/node`)}`,
    profile: 'eval "$(fnm env --shell bash)"; fnm use 22 >&2',
  },
  nvm: {
    ...NODE,
    needs: REAL_NVM ?? '',
    copy: `mkdir .nvm; cp $REAL_NVM/nvm.sh .nvm; ${nodeVersion}; ${copyTo('.nvm/versions/node/v$v', `${TOOLS}/node`)}`,
    profile: 'export NVM_DIR=~/.nvm; . ~/.nvm/nvm.sh; nvm use 22 >&2',
  },
  mise: {
    ...NODE,
    files: { ...NODE.files, 'mise.toml': '[tools]\nnode = "22"\n[env]\nFROM_MISE = "1"\n' },
    copy: `${manager('mise')}; ${nodeVersion}; ${copyTo('.local/share/mise/installs/node/$v', `${TOOLS}/node`)}`,
    profile: 'export MISE_OFFLINE=1 PATH=~/.local/share/mise/shims:$PATH',
    before: 'mise trust && mise reshim && npm install',
  },
  corepack: {
    copy: copyTo('.node', `${TOOLS}/node`),
    profile: 'export PATH=~/.node/bin:$PATH COREPACK_ENABLE_DOWNLOAD_PROMPT=0',
    files: {
      ...NODE.files,
      'package.json': NODE.files['package.json'].replace('{', `{"packageManager":"${PNPM}",`),
    },
    // The project wants a pnpm that the user does not have yet.
    before: 'corepack enable && corepack pnpm install --lockfile-only && rm -r ~/.cache/node/corepack/v1/pnpm/*',
    setup: 'pnpm install --frozen-lockfile',
    verify: 'pnpm install --offline --frozen-lockfile && pnpm test',
  },
  pyenv: {
    needs: REAL_PYENV ?? '',
    copy: `${python}; mkdir -p .pyenv/versions; cp -a $REAL_PYENV/{bin,libexec,pyenv.d} .pyenv; cp -a $REAL_PYENV/versions/$version .pyenv/versions/3.99
      ln -s $PWD/.pyenv/versions/3.99/lib .pyenv/lib`,
    profile:
      'export PYENV_ROOT=~/.pyenv LD_LIBRARY_PATH=~/.pyenv/lib; PATH=$PYENV_ROOT/bin:$PATH; eval "$(pyenv init - bash)"',
    before: 'pyenv local 3.99',
    files: { 'test_a.py': "import inflection, sys\nassert '3.99' in sys.executable\n" },
    setup: 'python -m pip install inflection',
    verify: 'python test_a.py',
  },
  uv: {
    copy: manager('uv'),
    profile: 'export UV_SYSTEM_CERTS=1',
    before: 'uv lock && mkdir -p ~/.local/share/uv/{python,tools} && uv tool install cowsay',
    files: {
      'pyproject.toml':
        '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["inflection"]\n',
      'test_a.py': 'import inflection\n',
    },
    setup: 'uv sync --locked && uv tool install pyflakes',
    verify: 'uv run --locked python test_a.py && cowsay -t hi && pyflakes --version && ~/.local/bin/pyflakes --version',
  },
  rustup: {
    needs: REAL_RUST ?? '',
    copy: `mkdir -p .cargo/bin; cp $(command -v rustup) .cargo/bin; for name in cargo rustc rustdoc; do ln -s rustup .cargo/bin/$name; done
      to=.rustup/toolchains/stable-$(uname -m)-unknown-linux-gnu; mkdir -p $to; cp -a $REAL_RUST/{bin,lib} $to`,
    profile: 'export PATH=~/.cargo/bin:$PATH',
    before: 'rustup default stable && cargo generate-lockfile',
    files: {
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
      'src/lib.rs': '#[test]\nfn formats() { assert_eq!(itoa::Buffer::new().format(1), "1"); }\n',
    },
    setup: 'rustup override set stable && cargo fetch',
    verify: 'cargo test',
  },
  'the Gradle wrapper': {
    copy: `${copyTo('gradle', `${TOOLS}/gradle/share/gradle-*`)}; jar -cM0f gradle.zip gradle`,
    profile: '',
    before: `~/gradle/bin/gradle --no-daemon wrapper --no-validate-url --gradle-distribution-url file://$HOME/gradle.zip &&
      ./gradlew --version && rm -r ~/gradle ~/gradle.zip`,
    files: {
      'settings.gradle': "rootProject.name = 'app'\n",
      'build.gradle':
        "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n",
      'src/test/java/ATest.java':
        'public class ATest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(2, 1 + 1); } }',
    },
    setup: './gradlew --no-daemon testClasses',
    verify: './gradlew --no-daemon --offline test',
  },
};

const IGNORED = 'node_modules\n.venv\ntarget\nbuild\n.gradle\n.python-version\n__pycache__\n';
const LISTING = "find ~ -path ~/app -prune -o -path ~/.local/state/agy-gate -prune -o -printf '%p %s %C@\\n' | sort";

test.for(Object.entries(CASES))(
  "a job passes under %s, and leaves the user's folders as they were",
  async ([, each], { skip }) => {
    skip(each.needs === '');
    // The worker edits only once the project's tests have run for it too.
    const steps = [{ shell: `(${each.verify}) && echo new > notes.txt` }];
    const user = newUser({
      turns: [{ steps, envelope: { files_changed: [{ path: 'notes.txt', change: 'modified' }] } }],
    });
    writeFiles(`${user.home}/app`, { ...each.files, 'notes.txt': 'old\n', '.gitignore': IGNORED });
    await execa('bash', ['-ec', each.copy], { cwd: user.home });
    await user.own();
    const profile = `export GRADLE_USER_HOME=~/.gradle\n${each.profile}\ncd ~/app`;
    await user.sh(`${profile} && ${each.before} && ${COMMIT} && mkdir -p ~/.local/state/agy-gate`);

    const job = quote([
      'agy-gate',
      'run',
      'Change the notes',
      '--json',
      '--repairs',
      '0',
      '--setup',
      each.setup ?? 'true',
      '--verify',
      each.verify,
    ]);
    const result = await user.sh(
      `${profile}; ${LISTING} > $XDG_RUNTIME_DIR/before; ${job}; ${LISTING} > $XDG_RUNTIME_DIR/after`,
    );
    const saw = await user.sh('grep -rho \'"saw":.*\' ~/.local/state/agy-gate/jobs || true');
    expect(JSON.parse(result).reasons, `${saw}\n${result}`).toEqual([]);
    expect(await user.sh('cd $XDG_RUNTIME_DIR; diff before after || true')).toBe('');
  },
);
