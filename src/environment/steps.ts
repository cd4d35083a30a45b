import { sha256 } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { diffTrees } from '../../base/git/objects.ts';
import type { Commit } from '../../base/git/repository.ts';
import { type InstallInputs, installInputs } from './install-inputs.ts';
import { type Split, splitSetup } from './installers.ts';
import { machineInputs } from './machine-inputs.ts';

/** A part of setup. Its key covers its inputs and those of the step before it, so equal keys mean equal output. */
export interface Step {
  key: string;
  commands: string[];
}

export interface Terms {
  base: Commit;
  setup: string[];
  /** Whatever else the first step's output follows from, if there is a reason to have one without commands. */
  given: unknown[];
  /** A folder with the base's files, whose scripts may name programs and variables. */
  root: string;
}

/**
 * Divides setup for any tree into an install, which follows from manifests, and a build, which follows from the
 * whole tree. So a change to the source alone is built again but not installed again.
 */
export class Steps {
  readonly #git: Git;
  readonly #terms: Terms;
  readonly #split: Split;
  readonly #machine: Record<'install' | 'build', unknown>;
  readonly #known = new Map<string, Promise<Step[]>>();
  #baseInputs?: Promise<InstallInputs | undefined>;
  #tags?: Promise<string>;

  constructor(git: Git, terms: Terms) {
    this.#git = git;
    this.#terms = terms;
    this.#split = splitSetup(terms.setup);
    this.#machine = {
      install: machineInputs(this.#split.install, terms.root),
      build: machineInputs(terms.setup, terms.root),
    };
  }

  /** With `afresh`, the install is not shared with other trees that have the same manifests. */
  of(tree: string, installOf = tree, afresh = false): Promise<Step[]> {
    const name = [tree, installOf, afresh].join();
    const steps = this.#known.get(name) ?? this.#divide(tree, installOf, afresh);
    this.#known.set(name, steps);
    return steps;
  }

  async #divide(tree: string, installOf: string, afresh: boolean): Promise<Step[]> {
    const { base, setup, given } = this.#terms;
    const inputs = await this.#installInputs(installOf);
    const [install, build] = inputs ? [this.#split.install, this.#split.build] : [[], setup];
    // A build may take its version from the commit and the tags.
    if (build.length > 0 || this.#split.editable) this.#tags ??= this.#git.text(['for-each-ref', 'refs/tags']);
    const tags = await this.#tags;
    const digest = afresh ? installOf : inputs?.digest;
    const first = keyOf([install, digest, this.#split.editable && tags, this.#machine.install, given]);
    const second = keyOf([first, build, tree, base.id, tags, this.#machine.build]);
    return [
      ...(setup.length + given.length > 0 ? [{ key: first, commands: install }] : []),
      ...(build.length > 0 ? [{ key: second, commands: build }] : []),
    ];
  }

  async #installInputs(tree: string): Promise<InstallInputs | undefined> {
    const { base } = this.#terms;
    this.#baseInputs ??= installInputs(this.#git, base.tree, this.#split);
    const inputs = await this.#baseInputs;
    if (!inputs || this.#split.install.length === 0) return inputs;
    const changes = await diffTrees(this.#git, base.tree, tree);
    return changes.some(({ path }) => inputs.dependsOn(path)) ? installInputs(this.#git, tree, this.#split) : inputs;
  }
}

function keyOf(inputs: unknown[]): string {
  return sha256(JSON.stringify(inputs)).slice(0, 32);
}
