import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { runShell, type ShellOptions } from '../../base/process/shell.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import type { Runner, Stage } from '../../gate/runner.ts';
import type { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Snapshot } from '../../gate/snapshot/snapshot.ts';
import { verificationFaults } from '../../gate/verdict.ts';
import { mutationsSince, runVerifiers, type Verification, verified } from '../../gate/verifiers.ts';
import type { Job } from '../job/job.ts';
import { linkInEnvironment, movedEnvironment } from '../workspace/checkout-links.ts';
import { provideSubmodules } from '../workspace/submodules.ts';
import { type LayOptions, Workspace } from '../workspace/workspace.ts';
import { Worktree } from '../workspace/worktree.ts';
import type { EditPlan } from './plan.ts';
import { SetupOutput, type Shells, wrongCode } from './setup.ts';

/** A token in a remote's address or a header, as CI checkouts leave in `.git/config`. */
const CREDENTIAL_IN_CONFIG = /extraheader|https?:\/\/[^/\s]+@|password|token/i;

/** A job's worktree with its dependencies: where the worker edits and any tree can be verified. */
export class Bench implements Runner {
  readonly workspace: Workspace;
  readonly worktree: Worktree;
  /** For commands: nothing in it leads to the user's checkout. */
  readonly env: NodeJS.ProcessEnv;
  readonly #job: Job<EditPlan>;
  readonly #setup: SetupOutput;

  constructor(job: Job<EditPlan>) {
    const { origin } = job.plan;
    this.#job = job;
    this.workspace = new Workspace(job.id, job.plan);
    this.worktree = new Worktree(this.workspace, job.id, origin.commonDir, job.plan.base.id);
    // husky installs itself into the git configuration, which the worktree shares with the user.
    this.env = { ...movedEnvironment(process.env, origin.root, this.workspace.root), HUSKY: '0' };
    this.#setup = new SetupOutput(job, this.workspace);
  }

  get root(): string {
    return this.workspace.root;
  }

  get checkout(): Checkout {
    return this.workspace.checkout;
  }

  /** What is run before the verifiers. */
  get builds(): string[] {
    return this.#setup.builds;
  }

  /** Makes the worktree the base with setup's output, reusing what an earlier job left where that is sound. */
  async prepare(): Promise<void> {
    const { base, policy, origin, worker, setup } = this.#job.plan;
    // With the sandbox on, the checkout is hidden and such a link fails by itself.
    const link = worker.sandbox ? undefined : linkInEnvironment(this.env, policy.verify, origin.root);
    if (link !== undefined) throw wrongCode(link);
    const warm = await this.workspace.reset(base.tree, { cold: this.#hasSubmodules() });
    if (warm && !this.#hasSubmodules() && (await this.#setup.isCurrent())) {
      if (setup.length > 0) this.#job.phase('setup', 'reusing the untouched output of an earlier job');
      await this.worktree.attach();
    } else {
      await this.#rebuild({ bare: !warm, keepDownloads: false });
    }
  }

  /** Takes up a worktree that holds edits which are in no commit yet. */
  async reopen(): Promise<void> {
    this.workspace.reopen(this.#job.plan.base.tree);
    await this.worktree.attach();
  }

  /** Leaves exactly `tree` and setup's untouched output. */
  async lay(tree: string, options?: LayOptions): Promise<void> {
    const { workspace } = this;
    const inPlace = async (): Promise<boolean> => (await workspace.lay(tree, options)) && this.#setup.restore();
    // Whatever is in the way, such as a folder made read-only, starting afresh is the cure.
    if (!(await inPlace().catch(() => false))) {
      this.#job.signal.throwIfAborted();
      this.#job.phase('setup', 'its output was touched, so it is made again');
      await this.#rebuild({ bare: false, keepDownloads: true });
      if (!(await workspace.lay(tree, { ...options, current: undefined })))
        throw new Error(`${this.root} could not be set to the tree ${tree}.`);
    }
    await this.worktree.shareIndex(workspace.added);
  }

  /** Tells apart the environments in which the base's tests could give other results. */
  get environmentKey(): string {
    return this.#setup.key;
  }

  async stage(tree: string, purpose: string): Promise<Stage> {
    const { network, verify_timeout_ms, worker } = this.#job.plan;
    await this.lay(tree);
    const before = await this.workspace.snapshot();
    this.#setup.requireNoCopy(before.changes);
    await this.#setup.outdateBy(before.changes);
    const building = await this.#run(purpose, this.builds, before);
    const env = { CI: 'true', ...this.env };
    return {
      root: this.root,
      env,
      sandboxed: worker.sandbox !== undefined,
      faults: verificationFaults(building),
      run: (command, { env: added = {}, writable = [], ...options } = {}) => {
        this.#job.phase(purpose, command);
        const shell = this.#shell({ network, writable: [this.root, ...writable], passEnv: Object.keys(added) });
        const timeoutMs = options.timeoutMs ?? verify_timeout_ms;
        return runShell(command, { ...options, ...shell, cwd: this.root, env: { ...env, ...added }, timeoutMs });
      },
      mutations: () => mutationsSince(before, this.checkout, this.workspace.spared),
    };
  }

  /** Runs the verifiers on the worktree, which `current` describes. */
  async verify(phase: string, current?: Snapshot): Promise<Verification> {
    const before = current ?? (await this.workspace.snapshot());
    this.#setup.requireNoCopy(before.changes);
    await this.#setup.outdateBy(before.changes);
    const building = await this.#run(phase, this.builds, before);
    if (building.runs.length > 0 && !verified(building)) return building;
    return this.#run(phase, this.#job.plan.policy.verify, before);
  }

  async verifyTree(phase: string, tree: string): Promise<Verification> {
    await this.lay(tree);
    return this.verify(phase);
  }

  sandbox(extra: Partial<SandboxPolicy>): SandboxPolicy | undefined {
    const { origin, holdout } = this.#job.plan;
    const config = join(origin.commonDir, 'config');
    return this.#job.sandbox({
      writable: [this.root],
      readable: [origin.commonDir, join(this.root, '.git')],
      hidden: [
        // The main checkout, when the job was started from a linked worktree.
        ...(basename(origin.commonDir) === '.git' ? [dirname(origin.commonDir)] : []),
        ...(holdout ? [holdout] : []),
        ...(CREDENTIAL_IN_CONFIG.test(readFileSync(config, 'utf8')) ? [config] : []),
      ],
      network: false,
      lfsStore: join(origin.commonDir, 'lfs'),
      setupHome: { path: this.#setup.home, access: 'read' },
      ...extra,
    });
  }

  #shell(extra: Partial<SandboxPolicy>): Pick<ShellOptions, 'env' | 'signal' | 'mark' | 'sandbox'> {
    return { env: this.env, signal: this.#job.signal, mark: this.#job.mark, sandbox: this.sandbox(extra) };
  }

  #run(phase: string, commands: string[], before: Snapshot): Promise<Verification> {
    const { network, verify_timeout_ms } = this.#job.plan;
    return runVerifiers(this.checkout, {
      commands,
      before,
      skip: this.workspace.spared,
      timeoutMs: verify_timeout_ms,
      onStart: (command) => this.#job.phase(phase, command),
      ...this.#shell({ network }),
    });
  }

  /** Setup always runs on the base, so no code of the worker's gets the network or the package-manager settings. */
  async #rebuild({ bare, keepDownloads }: { bare: boolean; keepDownloads: boolean }): Promise<void> {
    const { base, origin } = this.#job.plan;
    this.#setup.forget();
    if (!bare) await this.workspace.reset(base.tree, { cold: this.#hasSubmodules() });
    await provideSubmodules(this.checkout.git, base.tree, origin.root);
    await this.worktree.attach();
    const reach = {
      network: true,
      packageSettings: true,
      setupHome: { path: this.#setup.home, access: 'write' },
    } as const;
    const shells: Shells = {
      run: (command) => runShell(command, { cwd: this.root, ...this.#shell(reach) }),
      passesAsVerifier: async (command) =>
        verified(await this.#run('trying the build', [command], await this.workspace.snapshot())),
    };
    await this.#setup.produce(shells, { keepDownloads });
  }

  /** A submodule's git folder is within the worker's reach, so such a workspace is never reused. */
  #hasSubmodules(): boolean {
    return existsSync(join(this.root, '.gitmodules'));
  }
}
