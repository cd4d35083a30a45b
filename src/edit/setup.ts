import { existsSync, lutimesSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { removeTree, sha256 } from '../../base/files.ts';
import type { Change } from '../../base/git/change.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { Exit, Failure, prerequisiteError } from '../../base/outcome.ts';
import { type CommandRun, succeeded } from '../../base/process/shell.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import type { Snapshot } from '../../gate/snapshot/snapshot.ts';
import type { Job } from '../job/job.ts';
import { lastLines } from '../render/text.ts';
import { readCached, writeStored } from '../state/stored.ts';
import { linkInSetupOutput } from '../workspace/checkout-links.ts';
import { fixturesOf, NO_FIXTURES } from '../workspace/fixtures.ts';
import { requireLfs } from '../workspace/lfs.ts';
import { machineInputs } from '../workspace/machine-inputs.ts';
import { ManifestSchema, recordManifest, restoreManifest } from '../workspace/manifest.ts';
import { storeGit } from '../workspace/refs.ts';
import { repositoryInputs } from '../workspace/setup-inputs.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { copyFiles, copyFingerprint, notCopied } from './copy.ts';
import { tryInstallBuilds } from './install-builds.ts';
import type { EditPlan } from './plan.ts';
import { requireNoCopyOfBase } from './python-copies.ts';

const OutputSchema = z.object({
  version: z.literal(1),
  key: z.string(),
  spared: z.array(z.string()),
  shared: z.array(z.tuple([z.string(), z.number()])),
  manifest: ManifestSchema,
  /** Tracked files that setup changed. */
  undone: z.array(z.string()),
  builds: z.object({ repeatable: z.array(z.string()), unrepeatable: z.array(z.string()) }),
});

type Made = Pick<z.infer<typeof OutputSchema>, 'builds' | 'undone'>;

const NOTHING_MADE: Made = { builds: { repeatable: [], unrepeatable: [] }, undone: [] };

const CLOCK_TICK_MS = 10;

const stemOf = (path: string): string => basename(path).replace(/(?<=.)\..*/s, '');

/** Ways to run a command in the workspace: with setup's reach, and with a verifier's. */
export interface Shells {
  run(command: string): Promise<CommandRun>;
  passesAsVerifier(command: string): Promise<boolean>;
}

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
    workspace.fixtures = { spared: new Set(this.#recorded?.spared), shared: new Map(this.#recorded?.shared) };
  }

  get key(): string {
    return this.#recorded?.key ?? '';
  }

  /** Without these, the verifiers would test what was built from the base. */
  get builds(): string[] {
    return this.#recorded?.builds.repeatable ?? [];
  }

  /** Removes additions, and gives whether the rest is as setup left it. */
  restore(): boolean {
    return this.#recorded !== undefined && restoreManifest(this.#workspace.root, this.#recorded.manifest);
  }

  /** Whether running setup on the workspace's base would give what is already there. */
  async isCurrent(): Promise<boolean> {
    const current = this.#recorded?.key === (await this.#key()) && this.restore();
    if (current) this.#review();
    return current;
  }

  /** Throws if the verifiers would test a copy of the base in place of these changes. */
  requireNoCopy(changes: Change[]): void {
    const { manifest = [] } = this.#recorded ?? {};
    requireNoCopyOfBase(this.#workspace.root, manifest, this.#job.plan.policy.verify, changes);
  }

  /**
   * Python and some makes compare whole seconds, and would take what setup compiled from a file for its new version.
   * So such a file is dated after the second in which setup ended.
   */
  async outdateBy(changes: Change[]): Promise<void> {
    if (this.#job.plan.setup.length === 0) return;
    const { root } = this.#workspace;
    const nextSecond = (Math.floor(statSync(this.#file).mtimeMs / 1000) + 1) * 1000;
    const stat = statWithin(root);
    const early = changes.filter(({ path, before }) => before && (stat(path)?.mtimeMs ?? nextSecond) < nextSecond);
    const made = new Set(early.length > 0 ? this.#recorded?.manifest.map(([path]) => stemOf(path)) : []);
    const compiled = early.filter(({ path }) => made.has(stemOf(path)));
    if (compiled.length === 0) return;
    await sleep(Math.min(nextSecond - Date.now() + CLOCK_TICK_MS, 1000));
    for (const { path } of compiled) lutimesSync(onDisk(root, path), new Date(), new Date());
  }

  /** Takes the workspace's word that the output is gone, or about to be. */
  forget(): void {
    rmSync(this.#file, { force: true });
    this.#recorded = undefined;
    this.#workspace.fixtures = NO_FIXTURES;
  }

  /** Runs setup on the bare base. What it does to tracked files is undone, since that would not land. */
  async produce(shells: Shells, { keepDownloads }: { keepDownloads: boolean }): Promise<void> {
    const [job, workspace] = [this.#job, this.#workspace];
    const { setup, origin } = job.plan;
    const copy = this.#filesToCopy();
    const key = await this.#key();
    if (!keepDownloads) removeTree(this.home);
    mkdirSync(this.home, { recursive: true });
    await requireLfs(workspace.checkout.git.with({ GIT_INDEX_FILE: workspace.index }), origin.conventions);
    copyFiles(copy, origin.root, workspace.root);
    for (const command of setup) {
      job.phase('setup', command);
      const result = await shells.run(command);
      if (result.output) job.journal.log(`output:\n${result.output}`);
      if (!succeeded(result)) {
        throw prerequisiteError(
          'setup_failed',
          `Setup failed: \`${command}\` exited with ${result.exit}.\n${lastLines(result.output, 20)}`,
        );
      }
    }
    const { builds, undone } = setup.length + copy.length > 0 ? await this.#adopt(shells) : NOTHING_MADE;
    const [spared, shared] = [[...workspace.spared], [...workspace.fixtures.shared]];
    const manifest = recordManifest(workspace.root, spared);
    const link = linkInSetupOutput(workspace.root, manifest, origin.root);
    if (link !== undefined) throw wrongCode(link);
    this.#recorded = { version: 1, key, spared, shared, manifest, undone, builds };
    this.#review();
    writeStored(this.#file, this.#recorded, { durable: false });
  }

  /** They may have come or gone since the job was planned. */
  #filesToCopy(): string[] {
    const { copy, origin } = this.#job.plan;
    const missing = copy.filter((path) => !existsSync(join(origin.root, path)));
    for (const path of missing) this.#job.note(notCopied(path));
    return copy.filter((path) => !missing.includes(path));
  }

  /** What each job that gets this output has to be told of it. */
  #review(): void {
    this.requireNoCopy([]);
    for (const command of this.builds)
      this.#job.note(`The install builds the project, so \`${command}\` is run before the verifiers.`);
    for (const command of this.#recorded?.builds.unrepeatable ?? [])
      this.#job.note(
        `\`${command}\` fails as a verifier even on the base, so the verifiers see what it built from the base.`,
      );
    const paths = this.#recorded?.undone.slice(0, 5).join(', ');
    if (paths) this.#job.note(`Setup changed tracked files, which were put back: ${paths}.`);
  }

  /** Spares what setup added. Gives its builds, and the tracked files that had to be put back. */
  async #adopt({ passesAsVerifier }: Shells): Promise<Made> {
    const [{ plan }, workspace] = [this.#job, this.#workspace];
    const look = (): Promise<Snapshot> => workspace.settle().then(() => workspace.snapshot());
    const afterSetup = await look();
    const builds = await tryInstallBuilds(plan, workspace, afterSetup.untracked, passesAsVerifier);
    const wereTried = builds.repeatable.length + builds.unrepeatable.length > 0;
    const { untracked, changes } = wereTried ? await look() : afterSetup;
    workspace.fixtures = await fixturesOf(workspace.checkout.git, untracked);
    const tracked = changes.filter(({ before }) => before).map(({ path }) => path);
    if (tracked.length > 0 && !(await workspace.lay(plan.base.tree)))
      throw prerequisiteError('setup_failed', 'Setup changed files in a submodule.');
    return { builds, undone: tracked };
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
