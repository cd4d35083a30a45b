import { posix } from 'node:path';
import { CHECKER_NAME, LAUNCHERS, PRODUCT_FOLDER, SCRIPT_NAME, TOOL_ALIASES } from '../conventions.ts';
import type { Files } from '../files.ts';
import { extensionOf, isCode, roleOf } from '../roles.ts';
import { type Call, callsOf } from './calls.ts';
import { makeView } from './makefile.ts';
import { commandsOf, resolve } from './shell.ts';
import { hasParts, knownPartsOf } from './variables.ts';

const MOST_CALLS = 2000;
const OUTSIDE = /^(?:\.\.|\/|\.$)|[\n\0]/;

/** What the verifiers run, directly or through scripts, as the base defines it. */
export class Reach {
  /** Files that are executed or that configure a runner. */
  readonly files = new Set<string>();
  /** Each program that is run, with the first verifier that runs it. */
  readonly programs = new Map<string, string>();
  /** Every simple command. */
  readonly lines: string[] = [];
  /** The commands that run tests. */
  readonly commands: string[] = [];
  /** Arguments, as paths from the repository root. Some of them select tests. */
  readonly selectors: string[] = [];
  /** The targets run in each Makefile. */
  readonly targets = new Map<string, Set<string>>();
  readonly #fileTargets = new Set<string>();
  readonly #phony = new Set<string>();
  readonly #scripts: Extract<Call, { kind: 'script' }>[] = [];
  readonly #files: Files;
  #verifier = '';

  private constructor(files: Files) {
    this.#files = files;
  }

  static async of(verifiers: string[], files: Files): Promise<Reach> {
    const reach = new Reach(files);
    for (const verifier of verifiers) await reach.#trace(verifier);
    return reach;
  }

  /** Follows a command level by level. A launcher such as tox is taken to run every tool that its file names. */
  async #trace(verifier: string): Promise<void> {
    this.#verifier = verifier;
    const seen = new Set<string>();
    const isNew = (call: Call): boolean => seen.size < MOST_CALLS && seen.size < seen.add(JSON.stringify(call)).size;
    let calls = this.#shell(verifier, '.').filter(isNew);
    while (calls.length > 0) calls = (await Promise.all(calls.map((call) => this.#follow(call)))).flat().filter(isNew);
    const programs = [...this.programs.keys()];
    const paths = LAUNCHERS.flatMap(([launcher, names]) => (programs.some((each) => launcher.test(each)) ? names : []));
    for (const text of await this.#files.allAtBase(paths)) this.#runs(text.match(/\w+(?:-lint|-tidy)?/g) ?? []);
  }

  #runs(programs: string[]): void {
    for (const program of programs) if (!this.programs.has(program)) this.programs.set(program, this.#verifier);
  }

  /** Whether a verifier runs this script of the package in `folder`, itself or as a `pre` or `post` hook. */
  runsScript(folder: string, name: string, { exactly = false } = {}): boolean {
    return this.#scripts.some(
      (call) => (call.folder === folder || (call.everywhere && !exactly)) && namesScript(call.name, name),
    );
  }

  /** The paths whose existence lets make leave out a recipe. Generated source is meant to exist. */
  fileTargets(): string[] {
    return [...this.#fileTargets].filter((path) => !this.#phony.has(path) && !isCode(path));
  }

  async #text(path: string): Promise<string> {
    return OUTSIDE.test(path) ? '' : ((await this.#files.atBase(path)) ?? '');
  }

  async #follow(call: Call): Promise<Call[]> {
    if (call.kind === 'shell') return this.#shell(call.script, call.folder);
    if (call.kind === 'file') return [...(await this.#file(call)), ...(await this.#matches(call))];
    if (call.kind === 'target') {
      this.targets.set(call.path, (this.targets.get(call.path) ?? new Set<string>()).add(call.name));
      const { script, includes, phony, fileTargets } = makeView(await this.#text(call.path), [call.name]);
      for (const name of phony) this.#phony.add(resolve(call.folder, name));
      if (!/justfile$/i.test(call.path))
        for (const name of fileTargets) this.#fileTargets.add(resolve(call.folder, name));
      return [
        ...this.#shell(script, call.folder),
        ...includes.map((path) => ({ ...call, path: resolve(call.folder, path) })),
      ];
    }
    this.#scripts.push(call);
    // `yarn jest` runs a program when there is no such script.
    this.#runs([call.name]);
    // The changed manifests are the only workspaces that can be known without a listing.
    const workspaces = this.#files.changes.flatMap(({ path }) => (path.endsWith('/package.json') ? path : []));
    const paths = [resolve(call.folder, 'package.json'), ...(call.everywhere ? workspaces : [])];
    const manifests = await Promise.all(paths.map((path) => this.#text(path)));
    return paths.flatMap((path, index) =>
      Object.entries(scriptsOf(manifests[index]))
        .filter(([name]) => namesScript(call.name, name))
        .flatMap(([, script]) => this.#shell(String(script), posix.dirname(path))),
    );
  }

  /** The base's scripts that a name may stand for, if a part of it is known and the rest is computed. */
  async #matches(call: Extract<Call, { kind: 'file' }>): Promise<Call[]> {
    const parts = knownPartsOf(call.path);
    if (parts.length === 1 || !/\w/.test(parts.join('').replace(`${call.folder}/`, ''))) return [];
    const folder = posix.dirname(`${parts[0]}*`);
    const changed = this.#files.changes.flatMap(({ path, before }) => (before ? path : []));
    const paths = folder === '.' || OUTSIDE.test(folder) ? changed : await this.#files.filesBelow(folder);
    return paths.flatMap((path) =>
      hasParts(path, parts) && SCRIPT_NAME.test(path) && !roleOf(path) ? { ...call, path } : [],
    );
  }

  async #file({ path, folder, piped }: Extract<Call, { kind: 'file' }>): Promise<Call[]> {
    const isProduct = (piped || PRODUCT_FOLDER.test(path)) && !CHECKER_NAME.test(path) && extensionOf(path) !== 'sh';
    if (isProduct) return [];
    this.files.add(path);
    const text = await this.#text(path);
    const home = posix.dirname(path);
    if (/^(?:ba|z)?sh$/.test(extensionOf(path)) || /^#!.{0,40}sh\b/.test(text)) return this.#shell(text, folder, home);
    if (!isCode(path) || roleOf(path) === 'test') return [];
    return companionsOf(text, path).map((companion) => ({ kind: 'file', path: companion, folder, piped: false }));
  }

  #shell(script: string, start: string, home?: string): Call[] {
    this.#runs(script.match(/\b(?:c8|nyc)\b/g) ?? []);
    return commandsOf(script, start, home).flatMap((command) => {
      const [program = '', ...args] = command.words;
      const name = posix.basename(args[0] === '-m' ? (args[1] ?? '') : program);
      this.#runs([name, TOOL_ALIASES.get(name) ?? TOOL_ALIASES.get(`${name} ${args[0]}`) ?? name]);
      this.#runs(args.flatMap((word) => /^--cov(?:erage)?\b/.exec(word)?.[0] ?? []));
      const line = command.words.join(' ');
      this.lines.push(line);
      const isRunner = /test|jest|mocha|\b(?:ava|tape?|node)\b/.test(command.words.slice(0, 3).join(' '));
      if (isRunner) this.commands.push(line);
      if (isRunner)
        this.selectors.push(
          ...args
            .filter((word) => word !== 'test' || args[0] !== word || /mocha|pytest/.test(program))
            .map((word) => resolve(command.folder, word)),
        );
      const calls = callsOf(command);
      return calls.flatMap((call) => (call.kind === 'shell' ? this.#shell(call.script, call.folder) : call));
    });
  }
}

/** The files that a script in a tools folder imports from that folder, and the shell scripts that it names. */
function companionsOf(text: string, path: string): string[] {
  const home = posix.dirname(path);
  const captured = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);
  const shellScripts = captured(/["' ]([\w./-]{1,200}\.sh)["' ]/g).map((name) => resolve('.', name));
  if (home === '.') return shellScripts;
  const imports = [
    ...captured(/["'](\.\/[\w./-]{1,200})["']/g).map((name) =>
      extensionOf(name) ? name : `${name}.${extensionOf(path)}`,
    ),
    ...(path.endsWith('.py') ? captured(/^(?:from|import) \.?(\w+)/gm).map((name) => `${name}.py`) : []),
  ];
  return [...shellScripts, ...imports.filter(isCode).map((name) => resolve(home, name))];
}

function namesScript(pattern: string, name: string): boolean {
  const star = pattern.indexOf('*');
  return [name, name.replace(/^(?:pre|post)/, '')].some((each) =>
    star < 0 ? each === pattern : each.startsWith(pattern.slice(0, star)),
  );
}

function scriptsOf(manifest = '{}'): object {
  try {
    return Object(JSON.parse(manifest).scripts);
  } catch {
    return {};
  }
}
