import { existsSync, lutimesSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import {
  type Change,
  type CommandRun,
  Exit,
  Failure,
  onDisk,
  prerequisiteError,
  removeTree,
  sha256,
  statWithin,
  succeeded,
} from '../../gate/index.ts';
import type { Job } from '../job/job.ts';
import { lastLines } from '../render/text.ts';
import { readCached, writeStored } from '../state/stored.ts';
import { linkInSetupOutput } from '../workspace/checkout-links.ts';
import { requireLfs } from '../workspace/lfs.ts';
import { machineInputs } from '../workspace/machine-inputs.ts';
import { ManifestSchema, recordManifest, restoreManifest } from '../workspace/manifest.ts';
import { storeGit } from '../workspace/refs.ts';
import { repositoryInputs } from '../workspace/setup-inputs.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { copyFiles, copyFingerprint, notCopied } from './copy.ts';
import type { EditPlan } from './plan.ts';

const OutputSchema = z.object({
  version: z.literal(1),
  key: z.string(),
  topmost: z.array(z.string()),
  manifest: ManifestSchema,
  /** Tracked files that setup changed. */
  undone: z.array(z.string()).default([]),
});

/** What setup leaves in a workspace, and the proof that nobody has touched it since. */
export class SetupOutput {
  /** The home folder of setup, which holds what it downloads. */
  readonly home: string;
  readonly #job: Job<EditPlan>;
  readonly #workspace: Workspace;
  readonly #file: string;
  #recorded?: z.infer<typeof OutputSchema>;

  constructor(job: Job<EditPlan>, workspace: Workspace) {
    this.home = join(workspace.slot, 'home');
    this.#job = job;
    this.#workspace = workspace;
    this.#file = join(workspace.slot, 'setup.json');
    this.#recorded = readSetupRecord(workspace);
    workspace.spared = new Set(this.#recorded?.topmost);
  }

  /** Removes additions, and gives whether the rest is as setup left it. */
  restore(): boolean {
    return this.#recorded !== undefined && restoreManifest(this.#workspace.root, this.#recorded.manifest);
  }

  /** Whether running setup on the workspace's base would give what is already there. */
  async isCurrent(): Promise<boolean> {
    const current = this.#recorded?.key === (await this.#key()) && this.restore();
    if (current) this.#noteUndone();
    return current;
  }

  /**
   * Dates changed files after the second in which setup ended. Python and some makes compare whole seconds, and would
   * take what setup compiled from the base for the candidate.
   */
  outdateBy(changes: Change[]): void {
    if (this.#job.plan.setup.length === 0) return;
    const later = Math.floor(statSync(this.#file).mtimeMs / 1000) + 1;
    const stat = statWithin(this.#workspace.root);
    for (const { path } of changes) {
      const stats = stat(path);
      if (stats?.isFile() && stats.mtimeMs < later * 1000)
        lutimesSync(onDisk(this.#workspace.root, path), later, later);
    }
  }

  /** Takes the workspace's word that the output is gone, or about to be. */
  forget(): void {
    rmSync(this.#file, { force: true });
    this.#recorded = undefined;
    this.#workspace.spared = new Set();
  }

  /** Runs setup on the bare base. What it does to tracked files is undone, since that would not land. */
  async produce(
    run: (command: string) => Promise<CommandRun>,
    { keepDownloads }: { keepDownloads: boolean },
  ): Promise<void> {
    const [job, workspace] = [this.#job, this.#workspace];
    const { setup, origin, base } = job.plan;
    const copy = this.#filesToCopy();
    const key = await this.#key();
    if (!keepDownloads) removeTree(this.home);
    mkdirSync(this.home, { recursive: true });
    await requireLfs(workspace.checkout.git.with({ GIT_INDEX_FILE: workspace.index }), origin.conventions);
    copyFiles(copy, origin.root, workspace.root);
    for (const command of setup) {
      job.phase('setup', command);
      const result = await run(command);
      if (result.output) job.journal.log(`output:\n${result.output}`);
      if (!succeeded(result)) {
        throw prerequisiteError(
          'setup_failed',
          `Setup failed: \`${command}\` exited with ${result.exit}.\n${lastLines(result.output, 20)}`,
        );
      }
    }
    const undone = setup.length + copy.length > 0 ? await this.#adopt(base.tree) : [];
    const topmost = [...workspace.spared];
    const manifest = recordManifest(workspace.root, topmost);
    const link = linkInSetupOutput(workspace.root, manifest, origin.root);
    if (link !== undefined) throw wrongCode(link);
    this.#recorded = { version: 1, key, topmost, manifest, undone };
    this.#noteUndone();
    writeStored(this.#file, this.#recorded, { durable: false });
  }

  /** They may have come or gone since the job was planned. */
  #filesToCopy(): string[] {
    const { copy, origin } = this.#job.plan;
    const missing = copy.filter((path) => !existsSync(join(origin.root, path)));
    for (const path of missing) this.#job.note(notCopied(path));
    return copy.filter((path) => !missing.includes(path));
  }

  #noteUndone(): void {
    const paths = this.#recorded?.undone.slice(0, 5).join(', ');
    if (paths) this.#job.note(`Setup changed tracked files, which were put back: ${paths}.`);
  }

  /** Spares what setup added, and gives the tracked files that had to be put back. */
  async #adopt(baseTree: string): Promise<string[]> {
    const workspace = this.#workspace;
    await workspace.settle();
    const { untracked, changes } = await workspace.snapshot();
    workspace.spared = new Set(untracked);
    const tracked = changes.filter(({ before }) => before).map(({ path }) => path);
    if (tracked.length > 0 && !(await workspace.lay(baseTree)))
      throw prerequisiteError('setup_failed', 'Setup changed files in a submodule.');
    return tracked;
  }

  async #key(): Promise<string> {
    const { setup, origin, base, worker } = this.#job.plan;
    const inputs = [
      await repositoryInputs(storeGit(origin.commonDir), base, setup),
      machineInputs(setup, this.#workspace.root),
    ];
    const reach = setup.length > 0 ? worker.sandbox : undefined;
    return sha256(JSON.stringify([setup, inputs, copyFingerprint(this.#filesToCopy(), origin.root), reach]));
  }
}

export function readSetupRecord({ slot }: Workspace): z.infer<typeof OutputSchema> | undefined {
  return readCached(join(slot, 'setup.json'), OutputSchema);
}

export function wrongCode(path: string): Failure {
  const fix = 'Install dependencies afresh with --setup, instead of linking to or copying your own.';
  const message = `leads to your own checkout, so the verifiers would test your files and not the job's. ${fix}`;
  return new Failure(Exit.prerequisite, { code: 'link_to_checkout', path, message });
}
