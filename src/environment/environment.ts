import type { Commit } from '../../base/git/repository.ts';
import type { Reason } from '../../base/outcome.ts';
import type { HomeLayers } from '../../base/sandbox/policy.ts';
import { CREDENTIAL_NEEDED, type StageOptions } from '../../gate/runner.ts';
import { isSpared, provisionsOf } from '../workspace/provisions.ts';
import { hasSubmodules } from '../workspace/submodules.ts';
import type { LayOptions, Workspace } from '../workspace/workspace.ts';
import { Homes } from './homes.ts';
import { type Layer, Layers } from './layers.ts';
import type { Step, Steps } from './steps.ts';

/** How many layers are kept besides the base's. A job needs its candidate's, and one or two for variations on it. */
const LAYERS_KEPT = 4;

/** One run of a step, on the files that are in the workspace. */
export interface Making {
  step: Step;
  tree: string;
  isFirst: boolean;
  /** Only the user's own code is then there, so it may have their credentials. */
  onBase: boolean;
  home: HomeLayers;
}

export type ProvideOptions = LayOptions & Pick<StageOptions, 'installOf'>;

/** What the environment cannot do by itself. */
export interface Maker {
  /** Gives why a candidate's step failed. For the base's it throws, unless what it did get is of use. */
  run(making: Making): Promise<Reason | 'partial' | undefined>;
  /** Looks over the result, with the step's changes to tracked files still there. */
  accept(making: Making, layer: Layer): Promise<Reason | undefined>;
  /** Puts more of the base's packages within a candidate's reach. Gives whether there were any. */
  share(layer: Layer, home: HomeLayers): Promise<boolean>;
  /** Makes the workspace the bare base, whatever is in the way. */
  startAfresh(): Promise<void>;
}

/** Sets a workspace to any tree with the output of its own setup, which is made only for inputs not seen before. */
export class Environment {
  readonly #workspace: Workspace;
  readonly #base: Commit;
  readonly #maker: Maker;
  readonly #layers: Layers;
  readonly #homes: Homes;
  readonly #failures = new Map<string, Reason>();
  #steps?: Steps;
  #baseKeys: string[] = [];
  /** The step at which the base's setup was given up, and why. */
  #impasse?: { key: string; reason: Reason };
  /** Whether nothing but the base's setup has run here since the workspace was reset. */
  #isPristine = false;

  constructor(workspace: Workspace, base: Commit, maker: Maker) {
    this.#workspace = workspace;
    this.#base = base;
    this.#maker = maker;
    this.#layers = new Layers(workspace);
    this.#homes = new Homes(workspace.slot);
  }

  /** Stands for all the inputs of the base's setup. */
  get key(): string {
    return this.#baseKeys.at(-1) ?? '';
  }

  /** The layer on top, in the workspace. */
  get current(): Layer | undefined {
    return this.#layers.top;
  }

  /** What setup has left in the home folder for the tree that is in the workspace, lowest first. */
  get homes(): string[] {
    return this.current ? this.#homes.stack(this.current.homes) : [];
  }

  async open(steps: Steps): Promise<void> {
    this.#steps = steps;
    this.#baseKeys = (await steps.of(this.#base.tree)).map(({ key }) => key);
  }

  /** Drops what earlier jobs left and this one cannot use. Gives whether the base's setup need not run at all. */
  clearOut({ keepLayers }: { keepLayers: boolean }): boolean {
    const isSameInstall = this.#homes.startFor(this.#baseKeys[0] ?? '');
    this.#homes.prune(this.#layers.prune(keepLayers && isSameInstall && !this.#isBasePartial() ? this.#baseKeys : []));
    this.#isPristine = true;
    return this.#layers.stackFor(this.#baseKeys).at(-1)?.key === this.#baseKeys.at(-1);
  }

  /** Lays `tree` with the environment of `like`. Gives why that could not be made, and then lays nothing in particular. */
  async provide(tree: string, like: string, options: ProvideOptions = {}): Promise<Reason | undefined> {
    if (!this.#steps) throw new Error('The environment has not been opened.');
    const afresh = like !== this.#base.tree && this.#isBasePartial();
    const steps = await this.#steps.of(like, options.installOf, afresh);
    if (steps.some(({ key }) => key === this.#impasse?.key)) {
      await this.#build(tree, like, [], options);
      return this.#impasse?.reason;
    }
    // Even an install may fail for its source, which Maven compiles.
    const key = `${steps.at(-1)?.key} ${like}`;
    if (this.#failures.has(key)) return this.#failures.get(key);
    let fault = await this.#build(tree, like, steps, options);
    if (fault?.code === CREDENTIAL_NEEDED && (await this.#shareBase()))
      fault = await this.#build(tree, like, steps, { forWorker: options.forWorker });
    if (fault) this.#failures.set(key, fault);
    this.#isPristine = false;
    return fault;
  }

  /** After the base's setup has failed: any tree that needs the same step is laid bare, and gives this reason. */
  giveUpBase(reason: Reason): void {
    const key = this.#baseKeys.find((each) => !this.#layers.get(each));
    if (key !== undefined) this.#impasse = { key, reason };
    this.#isPristine = false;
  }

  #isBasePartial(): boolean {
    return this.#baseKeys.some((key) => this.#layers.get(key)?.isPartial);
  }

  async #shareBase(): Promise<boolean> {
    await this.provide(this.#base.tree, this.#base.tree);
    const top = this.current?.homes.at(-1);
    if (!this.current || top === undefined) return false;
    const isShared = await this.#maker.share(this.current, this.#homes.writing(top, this.current.homes.slice(0, -1)));
    if (isShared) this.#homes.offerDownloads(top);
    return isShared;
  }

  async #build(tree: string, like: string, steps: Step[], options: LayOptions): Promise<Reason | undefined> {
    const keys = steps.map(({ key }) => key);
    const made = new Set<string>();
    for (let { current } = options; ; current = undefined) {
      const stack = this.#layers.stackFor(keys);
      const step = steps[keys.indexOf(stack.at(-1)?.key ?? '') + 1];
      const onBase = this.#baseKeys.includes(step?.key ?? '');
      const target = onBase ? this.#base.tree : step ? like : tree;
      // A submodule's git folder is within a worker's reach, and the base's setup has credentials.
      const afresh = onBase && !this.#isPristine && made.size === 0 && hasSubmodules(this.#workspace.root);
      const touched = await this.#arrange(target, stack, { current, afresh, forWorker: options.forWorker && !step });
      // A layer that was only just made is kept: only the tree's own files can have touched it, and they take priority.
      if (touched && !made.has(touched.key)) this.#layers.discard(touched);
      else if (!step) return undefined;
      else if (made.has(step.key)) throw new Error(`Setup's output cannot be laid over the tree ${target}.`);
      else {
        const fault = await this.#make(step, target, step === steps[0]);
        if (fault) return fault;
        made.add(step.key);
      }
    }
  }

  /** Gives the first layer that has been touched. */
  async #arrange(tree: string, stack: Layer[], options: LayOptions & { afresh: boolean }): Promise<Layer | undefined> {
    const workspace = this.#workspace;
    const { provisions } = workspace;
    this.#layers.leaveOnly(stack);
    // The caller's snapshot skipped setup's output, so it is of no use once that output has changed.
    const current = provisions === workspace.provisions ? options.current : undefined;
    // Whatever is in the way, such as a folder made read-only, starting afresh is the cure.
    const settled =
      !options.afresh &&
      (await workspace
        .lay(tree, { ...options, current })
        .then((isLaid) => isLaid && { touched: this.#layers.complete(stack) })
        .catch(() => false as const));
    if (!settled) {
      this.#layers.leaveOnly([]);
      await this.#maker.startAfresh();
      if (!(await workspace.lay(tree, { forWorker: options.forWorker })))
        throw new Error(`${workspace.root} could not be set to the tree ${tree}.`);
    }
    const touched = settled ? settled.touched : this.#layers.complete(stack);
    await workspace.checkout.write(workspace.laid.filter(({ path }) => isSpared(workspace.provisions, path)));
    return touched;
  }

  async #make(step: Step, tree: string, isFirst: boolean): Promise<Reason | undefined> {
    const workspace = this.#workspace;
    const onBase = this.#baseKeys.includes(step.key);
    const [lower, own] = [this.current?.homes ?? [], this.#homes.create()];
    const making = { step, tree, isFirst, onBase, home: this.#homes.writing(own, lower) };
    const mutations = await workspace.watch(tree);
    const outcome = await this.#maker.run(making);
    if (typeof outcome === 'object') return outcome;
    if (onBase) this.#homes.offerDownloads(own);

    const changed = await mutations();
    await workspace.settle();
    const { untracked } = await workspace.snapshot();
    const undone = [...new Set([...(this.current?.undone ?? []), ...changed])];
    const layer = this.#layers.add(
      { key: step.key, homes: [...lower, own], undone, isPartial: outcome === 'partial' },
      await provisionsOf(workspace.checkout.git, untracked, workspace.provisions, workspace.added),
    );
    let isAccepted = false;
    try {
      const fault = await this.#maker.accept(making, layer);
      isAccepted = !fault;
      return fault;
    } finally {
      if (!isAccepted) this.#layers.discard(layer);
      this.#homes.prune(this.#layers.prune([...this.#baseKeys, layer.key, layer.on ?? ''], LAYERS_KEPT));
    }
  }
}
