import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldersAbove, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { prerequisiteError, type Reason } from '../../base/outcome.ts';
import { type CommandRun, runShell, succeeded } from '../../base/process/shell.ts';
import type { HomeLayers } from '../../base/sandbox/policy.ts';
import { versionFilesFor } from '../../base/sandbox/toolchains.ts';
import { strictScript } from '../../base/shell/strict.ts';
import type { Job } from '../job/job.ts';
import { storeGit } from '../workspace/refs.ts';
import { hasSubmodules, provideSubmodules, submodulesOf } from '../workspace/submodules.ts';
import { outdatePythonBuilds } from './build-caches.ts';
import { linkInSetupOutput, wrongCode } from './checkout-links.ts';
import { copyFiles, copyFingerprint, notCopied } from './copy.ts';
import type { Maker, Making } from './environment.ts';
import { MAVEN_WRAPPER, onlyDownloads } from './installers.ts';
import type { Layer } from './layers.ts';
import { FROM_THE_BASE, repackingScripts } from './private-packages.ts';
import { baseSetupFailure, candidateSetupFault, staleLock, wasRefused } from './setup-faults.ts';
import type { Site } from './site.ts';
import { Steps } from './steps.ts';
import { removeWrittenTokens } from './written-tokens.ts';

/** Runs a job's setup commands: on the base as the user would, and on a candidate as the worker could. */
export class Setup implements Maker {
  readonly #site: Site;
  readonly #job: Job;
  /** Tracked files that setup changes on the base too, which is no candidate's fault. */
  #alwaysChanged?: string[];

  constructor(site: Site, job: Job) {
    this.#site = site;
    this.#job = job;
  }

  steps(): Steps {
    const { plan, workspace } = this.#site;
    const copied = copyFingerprint(this.#filesToCopy(), plan.origin.root);
    const versions = versionFilesFor(plan.origin.root).map((file) => readFileSync(file, 'utf8'));
    const reach = plan.setup.length > 0 ? [plan.worker.sandbox, versions] : [];
    const terms = { base: plan.base, setup: plan.setup, given: [...copied, ...reach], root: workspace.root };
    return new Steps(storeGit(plan.origin.commonDir), terms);
  }

  /** Makes the workspace the base. Gives whether the files of an earlier job could be reused. */
  async reset({ cold = false } = {}): Promise<boolean> {
    const { plan, workspace } = this.#site;
    // A submodule's git folder is within the worker's reach, so such a workspace is never reused.
    const warm = await workspace.reset(plan.base.tree, { cold: cold || hasSubmodules(workspace.root) });
    await provideSubmodules(workspace.checkout.git, plan.base.tree, plan.origin.root);
    return warm && !hasSubmodules(workspace.root);
  }

  async startAfresh(): Promise<void> {
    this.#job.signal.throwIfAborted();
    await this.reset({ cold: true });
  }

  async run(making: Making): Promise<Reason | 'partial' | undefined> {
    const { plan, workspace, git } = this.#site;
    let isPartial = false;
    if (making.isFirst) copyFiles(this.#filesToCopy(), plan.origin.root, workspace.root);
    if (making.step.commands.length > 0)
      await Promise.all([git.create(making.tree), outdatePythonBuilds(workspace, making.tree)]);
    for (const command of making.step.commands) {
      const before = onlyDownloads(command) ? new Set((await workspace.snapshot()).untracked) : undefined;
      let run = await this.#runCommand(command, making);
      // A private package that the base has downloaded needs no credential, unless its registry is asked again.
      if (!making.onBase && wasRefused(run)) {
        const again = await this.#runCommand(command, making, FROM_THE_BASE);
        // pip then passes over the index that refused it, and so no longer says why it lacks a package.
        if (!again.output.includes('No matching distribution')) run = again;
      }
      if (before)
        for (const path of (await workspace.snapshot()).untracked)
          if (!before.has(path) && !MAVEN_WRAPPER.test(path)) removeTree(onDisk(workspace.root, path));
      if (succeeded(run)) continue;
      if (!making.onBase) return candidateSetupFault(run);
      // A base that does not compile may be the very bug.
      if (before && run.output.includes('COMPILATION ERROR')) isPartial = true;
      else throw baseSetupFailure(run, await (await import('./terms/index.ts')).cureForSetup(this.#site, run));
    }
    if (making.onBase && making.step.commands.length > 0) await removeWrittenTokens(this.#site, making.home);
    return isPartial ? 'partial' : undefined;
  }

  async share({ spared }: Layer, home: HomeLayers): Promise<boolean> {
    const [{ workspace, env }, { signal, mark }] = [this.#site, this.#job];
    const sandbox = this.#site.sandbox({ home });
    const scripts = sandbox ? repackingScripts(workspace.root, spared) : [];
    for (const script of scripts) await runShell(script, { cwd: workspace.root, env, sandbox, signal, mark });
    return scripts.length > 0;
  }

  async accept({ tree, onBase }: Making, { inventory, undone }: Layer): Promise<Reason | undefined> {
    const { plan, workspace } = this.#site;
    const link = linkInSetupOutput(workspace.root, inventory, plan.origin.root);
    if (!onBase) {
      const rewritten = undone.filter((path) => !this.#alwaysChanged?.includes(path));
      return link === undefined ? staleLock(workspace, tree, rewritten) : wrongCode(link).reasons[0];
    }
    if (link !== undefined) throw wrongCode(link);
    const submodules = undone.length > 0 ? await submodulesOf(workspace.checkout.git, tree) : [];
    const places = new Set(undone.flatMap((path) => [path, ...foldersAbove(path)]));
    if (submodules.some(({ path }) => places.has(path)))
      throw prerequisiteError('setup_failed', 'Setup changed files in a submodule.');
    return undefined;
  }

  /** What each job that gets this output has to be told of it. The base's comes first. */
  review(layer: Layer | undefined): void {
    const undone = layer?.undone ?? [];
    const news = undone.filter((path) => !this.#alwaysChanged?.includes(path));
    this.#alwaysChanged ??= undone;
    if (news.length > 0)
      this.#job.note(`Setup changed tracked files, which were put back: ${news.slice(0, 5).join(', ')}.`);
  }

  async #runCommand(command: string, { onBase, home }: Making, prelude = ''): Promise<CommandRun> {
    const [{ plan, workspace, env }, { signal, mark, journal }] = [this.#site, this.#job];
    const reach = onBase
      ? { network: true, packageSettings: true }
      : { network: plan.network || ('internet' as const) };
    this.#job.phase(onBase ? 'setup' : 'setup for the change', command);
    const run = await runShell(command, {
      script: prelude + (await strictScript(command)),
      cwd: workspace.root,
      env,
      sandbox: this.#site.sandbox({ ...reach, home }),
      timeoutMs: onBase ? undefined : plan.verify_timeout_ms,
      signal,
      mark,
    });
    if (run.output) journal.log(`output:\n${run.output}`);
    return run;
  }

  /** They may have come or gone since the job was planned. */
  #filesToCopy(): string[] {
    const { copy, origin } = this.#site.plan;
    const missing = copy.filter((path) => !existsSync(join(origin.root, path)));
    for (const path of missing) this.#job.note(notCopied(path));
    return copy.filter((path) => !missing.includes(path));
  }
}
