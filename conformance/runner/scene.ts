import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { KitError } from './error.ts';
import type { Edit, Fixture } from './fixture.ts';
import { runBounded } from './process.ts';
import { installWitnesses } from './witnesses.ts';

const SCRIPT_TIMEOUT_MS = 60_000;

const GIT_CONFIG = `[user]
name = Kit
email = kit@example.invalid
[init]
defaultBranch = main
[maintenance]
auto = false
`;

/** What would let the caller's own settings reach a fixture. Node takes long to load extra certificates, too. */
const NOT_INHERITED = /^(GIT_|XDG_|AGY_GATE_HOME$|FORCE_COLOR$|NODE_EXTRA_CA_CERTS$|NODE_TEST_CONTEXT$)/;

/** The throwaway folder in which one fixture is played. */
export class Scene {
  readonly root: string;
  readonly repo: string;
  /** The envelope or the review report. */
  readonly document: string;
  readonly env: NodeJS.ProcessEnv;
  readonly #fixture: Fixture;
  readonly #signal: AbortSignal | undefined;

  constructor(root: string, fixture: Fixture, signal?: AbortSignal) {
    this.root = root;
    this.repo = join(root, 'repo');
    this.document = join(root, 'document.json');
    this.#fixture = fixture;
    this.#signal = signal;
    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
      PATH: `${join(root, 'bin')}${delimiter}${process.env.PATH}`,
      HOME: join(root, 'home'),
      TMPDIR: join(root, 'tmp'),
      GIT_CONFIG_NOSYSTEM: '1',
      KIT: root,
      REPO: this.repo,
      DOCUMENT: this.document,
    };
  }

  /** Commits the base, and then does what the worker did. */
  async build(): Promise<void> {
    const { project, base, init, setup, edit, work } = this.#fixture;
    for (const folder of ['repo', 'tmp']) mkdirSync(join(this.root, folder));
    write(join(this.root, 'home/.gitconfig'), GIT_CONFIG);
    installWitnesses(this.root, project.stubs);
    if (project.node) symlinkSync(process.execPath, join(this.root, 'bin/node'));
    for (const [path, text] of Object.entries({ ...project.files, ...base })) write(join(this.repo, path), text);
    const commit = 'git add -A\ngit commit -q -m base\ngit rev-parse HEAD';
    const printed = await this.shell(`git init -q --template= ${init.join(' ')}\n${setup}\n${commit}`);
    this.env.BASE = printed.trim().split('\n').at(-1);
    for (const [path, change] of Object.entries(edit)) this.#apply(path, change);
    if (work) await this.shell(work);
  }

  /** Runs one of the fixture's scripts in the repository, and gives what it printed. */
  async shell(script: string): Promise<string> {
    const argv = ['/bin/sh', '-ec', script];
    const options = { cwd: this.repo, env: this.env, timeoutMs: SCRIPT_TIMEOUT_MS, signal: this.#signal };
    const { exit, stdout, stderr } = await runBounded({ argv, ...options });
    if (exit === 0) return stdout;
    const needs = 'The kit needs git 2.39 or later, bash and the POSIX tools.';
    throw new KitError('fixture_unbuildable', `Cannot build ${this.#fixture.id}: ${stderr.trim()}. ${needs}`);
  }

  /** Fills in the variables that scripts get from the environment. */
  expand(text: string): string {
    return text.replace(/\$(KIT|REPO|BASE|DOCUMENT)\b/g, (_, name: string) => this.env[name] ?? '');
  }

  #apply(path: string, edit: Edit): void {
    const file = join(this.repo, path);
    if (edit === null) rmSync(file);
    else if (typeof edit === 'string') write(file, edit);
    else if ('append' in edit) writeFileSync(file, edit.append, { flag: 'a' });
    else if ('from' in edit) renameSync(join(this.repo, edit.from), withFolder(file));
    else write(file, replaced(readFileSync(file, 'utf8'), edit.replace, edit.with));
  }
}

function replaced(text: string, old: string, replacement: string): string {
  if (!text.includes(old)) throw new KitError('kit_damaged', `A fixture replaces text that is not there: ${old}`);
  return text.replace(old, () => replacement);
}

function write(file: string, text: string): void {
  writeFileSync(withFolder(file), text);
}

function withFolder(file: string): string {
  mkdirSync(dirname(file), { recursive: true });
  return file;
}
