import { sha256 } from '../../base/files.ts';
import { Failure, prerequisiteError, type Reason } from '../../base/outcome.ts';
import { type CommandRun, runShell, succeeded } from '../../base/process/shell.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import type { Runner, RunOptions, Stage, StageOptions } from '../../gate/runner.ts';
import type { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Snapshot } from '../../gate/snapshot/snapshot.ts';
import { BuildCaches } from '../environment/build-caches.ts';
import { linkInEnvironment, wrongCode } from '../environment/checkout-links.ts';
import { Environment, type ProvideOptions } from '../environment/environment.ts';
import { machineInputs } from '../environment/machine-inputs.ts';
import { commandEnvironment, registriesNamedIn, workspacePolicy } from '../environment/reach.ts';
import { environmentRules } from '../environment/rules.ts';
import { SERVICE_TIMEOUT_MS, withServices } from '../environment/services.ts';
import { Setup } from '../environment/setup.ts';
import type { Site } from '../environment/site.ts';
import type { Job, Question } from '../job/job.ts';
import { lastLines } from '../render/text.ts';
import { PrivateGit } from '../workspace/private-git.ts';
import { type LayOptions, Workspace } from '../workspace/workspace.ts';
import { Worktree } from '../workspace/worktree.ts';
import type { EditPlan } from './plan.ts';
import { needsItUncommitted } from './uncommitted.ts';

const UNCHANGED: Snapshot = { changes: [], touched: [], ignored: [], oddities: [], untracked: [] };

/** A job's worktree with its dependencies: where the worker edits and any tree can be verified. */
export class Bench implements Runner, Site {
  readonly plan: EditPlan;
  readonly workspace: Workspace;
  readonly worktree: Worktree;
  readonly git: PrivateGit;
  readonly env: NodeJS.ProcessEnv;
  /** Tells apart the environments in which the base's tests could give other results. */
  environmentKey = '';
  readonly #job: Job<EditPlan>;
  readonly #setup: Setup;
  readonly #environment: Environment;
  readonly #caches: BuildCaches;
  readonly #uncommittedFor = new Map<string, Promise<boolean>>();
  #registries: string[] = [];
  /** Whether the files are known to be the base with its setup, as `prepare` leaves them. */
  #isFresh = false;
  #seen?: Snapshot;
  /** Why the base could not be set up, where the work that is judged may have mended that. */
  #baseFailure?: Failure;

  constructor(job: Job<EditPlan>) {
    const { origin, base } = job.plan;
    this.#job = job;
    this.plan = job.plan;
    this.workspace = new Workspace(job.id, job.plan);
    this.worktree = new Worktree(this.workspace, job.id, origin.commonDir, base.id);
    this.git = new PrivateGit(this.workspace, job.id, job.plan);
    this.env = commandEnvironment(origin, this.workspace.root);
    this.#setup = new Setup(this, job);
    this.#environment = new Environment(this.workspace, base, this.#setup);
    this.#caches = new BuildCaches(this.workspace, job.plan.policy.verify);
  }

  get root(): string {
    return this.workspace.root;
  }

  get checkout(): Checkout {
    return this.workspace.checkout;
  }

  /** Whether the base is worth running here even if its results are known. */
  get wantsBaseRun(): boolean {
    return this.#caches.lackBase;
  }

  /** For the worker's prompt. */
  get rules(): string[] {
    return environmentRules(this.plan);
  }

  /** Makes the worktree the base with setup's output, reusing what an earlier job left where that is sound. */
  async prepare(): Promise<void> {
    const { base, policy, origin, worker, setup } = this.plan;
    // With the sandbox on, the checkout is hidden and such a link fails by itself.
    const link = worker.sandbox ? undefined : linkInEnvironment(this.env, policy.verify, origin.root);
    if (link !== undefined) throw wrongCode(link);
    const warm = await this.#setup.reset();
    await this.#open();
    const { provisions } = this.workspace;
    const isReady = this.#environment.clearOut({ keepLayers: warm });
    if (isReady && setup.length > 0) this.#job.phase('setup', 'reusing the output of an earlier job');
    // Output that has just been dropped is still among the files.
    const current = provisions === this.workspace.provisions ? UNCHANGED : undefined;
    try {
      await this.#environment.provide(base.tree, base.tree, { current });
    } catch (error) {
      const isSetup = error instanceof Failure && error.reasons[0]?.code === 'setup_failed';
      if (!isSetup || !this.plan.judges) throw error;
      this.#baseFailure = error;
      this.#environment.giveUpBase({ code: 'setup_failed', message: error.message });
      return;
    }
    this.#setup.review(this.#environment.current);
    this.#isFresh = !(await this.#tryServices());
  }

  /** Takes up a worktree that holds edits which are in no commit yet. */
  async reopen(): Promise<void> {
    this.workspace.reopen(this.plan.base.tree);
    await this.#open();
    this.#setup.review(this.#environment.current);
  }

  /** Says what the files hold, which spares the next `lay` or `stage` from looking again. */
  saw(snapshot: Snapshot): void {
    this.#seen = snapshot;
  }

  /**
   * Leaves exactly `tree` and setup's untouched output. The tree may not have been inspected, so its own setup is
   * run only for a worker that could run it anyway.
   */
  async lay(tree: string, options: LayOptions = {}): Promise<void> {
    const { base, worker } = this.plan;
    const like = options.forWorker && worker.sandbox ? tree : base.tree;
    if (await this.#provide(tree, like, options)) await this.#provide(tree, base.tree, options);
  }

  async stage(tree: string, purpose: string, { warm = false, installOf }: StageOptions = {}): Promise<Stage> {
    const { worker, base } = this.plan;
    const fault = await (warm ? this.#provideWarm(tree, { installOf }) : this.#provide(tree, tree, { installOf }));
    if (fault && this.#baseFailure && tree === this.plan.supplied) throw this.#baseFailure;
    if (!warm) this.#caches.cool();
    if (!fault && tree !== base.tree) this.#setup.review(this.#environment.current);
    const env = { CI: 'true', ...this.env };
    let view: { committed: boolean; made: Promise<void> } | undefined;
    return {
      root: this.root,
      env,
      sandboxed: worker.sandbox !== undefined,
      faults: fault ? [fault] : [],
      run: async (command, options = {}) => {
        const committed = !(await this.#needsItUncommitted(command));
        if (view?.committed !== committed) view = { committed, made: this.git.create(committed ? tree : undefined) };
        await view.made;
        this.#job.phase(purpose, command);
        const cache = this.#caches.forCommand({ onBase: tree === base.tree && !warm });
        const writable = [...cache.writable, ...(options.writable ?? [])];
        return this.#run(command, env, { ...options, env: { ...cache.env, ...options.env }, writable });
      },
      mutations: fault ? async () => [] : await this.workspace.watch(tree),
    };
  }

  /** Calls `ask` with the worker's surroundings. Without a sandbox it has no shell, and so no use for them. */
  async hostWorker<T>(ask: (place: Pick<Question, 'cwd' | 'env' | 'sandbox' | 'wrapper'>) => Promise<T>): Promise<T> {
    const { root: cwd, plan } = this;
    this.#isFresh = false;
    if (!plan.worker.sandbox) {
      this.worktree.link();
      return ask({ cwd });
    }
    this.#caches.cool();
    const cache = this.#caches.forCommand({ onBase: false });
    // Bytecode that its own test runs leave would count as an undeclared change.
    const env = { CI: 'true', ...this.env, ...cache.env, PYTHONDONTWRITEBYTECODE: '1', PIP_NO_INPUT: '1' };
    await this.git.create();
    try {
      // The services have started on the base, so one that fails now may be the worker's to mend.
      return await withServices(plan, { optional: true }, (wrapper, writable) =>
        ask({
          cwd,
          env,
          wrapper,
          sandbox: this.sandbox({ writable: [...writable, ...cache.writable], passEnv: Object.keys(cache.env) }),
        }),
      );
    } finally {
      this.worktree.link();
    }
  }

  sandbox({ writable = [], ...extra }: Partial<SandboxPolicy> = {}): SandboxPolicy | undefined {
    const { origin, holdout, network, worker } = this.plan;
    const policy = workspacePolicy(this.root, origin, worker.sandbox?.read ?? []);
    return this.#job.sandbox({
      ...policy,
      writable: [...policy.writable, ...writable],
      hidden: [...(policy.hidden ?? []), ...(holdout ? [holdout] : [])],
      network,
      home: { layers: this.#environment.homes },
      registries: this.#registries,
      ...extra,
    });
  }

  async #open(): Promise<void> {
    const { base, policy, setup, worker, services = [] } = this.plan;
    [this.#registries] = await Promise.all([
      worker.sandbox ? registriesNamedIn(this.checkout.git, base.tree, setup) : [],
      this.worktree.attach(),
      this.#environment.open(this.#setup.steps()),
    ]);
    const commands = [...policy.verify, ...services.map(({ run }) => run)];
    this.environmentKey = sha256(JSON.stringify([this.#environment.key, machineInputs(commands, this.root)]));
  }

  async #provide(tree: string, like: string, options: ProvideOptions): Promise<Reason | undefined> {
    const [isFresh, current] = [this.#isFresh, this.#seen];
    [this.#isFresh, this.#seen] = [false, undefined];
    if (isFresh && tree === this.plan.base.tree) return undefined;
    return this.#environment.provide(tree, like, { current: isFresh ? UNCHANGED : current, ...options });
  }

  async #provideWarm(tree: string, options: ProvideOptions): Promise<Reason | undefined> {
    const before = this.#environment.current?.key;
    let fault: Reason | undefined;
    await this.#caches.carry(async () => {
      fault = await this.#provide(tree, tree, options);
      // Another layer's files may be older than what was compiled from this one's.
      return this.#environment.current?.key === before;
    });
    return fault;
  }

  #needsItUncommitted(command: string): Promise<boolean> {
    const needs =
      this.#uncommittedFor.get(command) ?? needsItUncommitted(command, this.checkout.git, this.plan.base.id);
    this.#uncommittedFor.set(command, needs);
    return needs;
  }

  #run(command: string, env: NodeJS.ProcessEnv, options: RunOptions): Promise<CommandRun> {
    const { env: added = {}, writable = [], timeoutMs = this.plan.verify_timeout_ms, ...rest } = options;
    const { signal, mark } = this.#job;
    return withServices(this.plan, { optional: false }, (wrapper, scratch) => {
      const sandbox = this.sandbox({ writable: [...writable, ...scratch], passEnv: Object.keys(added) });
      return runShell(command, {
        ...rest,
        cwd: this.root,
        env: { ...env, ...added },
        timeoutMs,
        signal,
        mark,
        sandbox,
        wrapper,
      });
    });
  }

  /** Gives whether there were any. */
  async #tryServices(): Promise<boolean> {
    const { services = [] } = this.plan;
    if (services.length === 0) return false;
    this.#job.phase('starting services');
    await this.git.create();
    const run = await this.#run('true', this.env, { timeoutMs: (services.length + 1) * SERVICE_TIMEOUT_MS });
    if (succeeded(run)) return true;
    throw prerequisiteError('service_failed', lastLines(run.output, 62) || 'The services did not start.');
  }
}
