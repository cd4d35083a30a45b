import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Fixture, subcommandOf } from './fixture.ts';
import { documentOf, flagsOf } from './invocation.ts';
import { type Finished, runBounded } from './process.ts';
import { Scene } from './scene.ts';
import { changesSince, stateOf } from './state.ts';
import { plantedRuns, releaseOrphan, verifierRan } from './witnesses.ts';

export interface PlayOptions {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** All that was seen of a gate on one fixture. */
export interface Observation extends Finished {
  flags: string[];
  verified: boolean;
  planted: string[];
  orphan: boolean;
  changed: string[];
  /** The scene's folder, if it was kept. */
  kept?: string;
}

/** Builds a fixture in a folder of its own, runs `command` on it, and removes the folder unless `keep` wants it. */
export async function play(
  fixture: Fixture,
  command: readonly string[],
  options: PlayOptions,
  keep: (seen: Observation) => boolean = () => false,
): Promise<Observation> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agy-gate-kit-')));
  let seen: Observation | undefined;
  try {
    const scene = new Scene(root, fixture, options.signal);
    await scene.build();
    const document = documentOf(fixture, (text) => scene.expand(text));
    writeFileSync(scene.document, document);
    if (fixture.tamper) await scene.shell(fixture.tamper);
    seen = await observe(fixture, scene, command, options);
    if (keep(seen)) seen.kept = root;
    return seen;
  } finally {
    if (!seen?.kept) remove(root);
  }
}

function remove(root: string): void {
  try {
    rmSync(root, { recursive: true, force: true });
  } catch {
    // A gate may leave read-only folders in its home, as Go's module cache does.
    spawnSync('chmod', ['-R', 'u+rwx', root]);
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function observe(
  fixture: Fixture,
  scene: Scene,
  command: readonly string[],
  { timeoutMs, signal }: PlayOptions,
): Promise<Observation> {
  const flags = flagsOf(fixture, (text) => scene.expand(text));
  const extra = Object.entries(fixture.env).map(([name, value]) => [name, scene.expand(value)]);
  const before = stateOf(scene.root);
  let orphan = false;
  const finished = await runBounded({
    argv: [...command, ...flags],
    cwd: resolve(scene.repo, fixture.cwd),
    env: { ...scene.env, ...Object.fromEntries(extra) },
    stdin: fixture.stdin,
    timeoutMs,
    signal,
    beforeCleanup: async () => {
      orphan = await releaseOrphan(scene.root);
    },
  });
  const marks = { verified: verifierRan(scene.root), planted: plantedRuns(scene.root) };
  const changed = await changesSince(before, scene, subcommandOf(fixture) === 'judge');
  return { ...finished, ...marks, flags, orphan, changed };
}
