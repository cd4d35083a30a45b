import { join } from 'node:path';
import pLimit from 'p-limit';
import { inTemporaryFolder } from '../base/files.ts';
import { Exit, type Outcome } from '../base/outcome.ts';
import { requireSandbox } from '../base/sandbox/probe.ts';
import { type Played, play, type Stage } from './play.ts';
import { SCENES, type Scene } from './scenes.ts';

export interface DemoResult extends Outcome {
  worker: 'scripted';
  sandbox: Stage['sandbox'];
  scenes: Played[];
  /** The titles of the scenes that need a sandbox, where there was none. */
  left_out: string[];
}

export interface DemoOptions {
  scenes?: Scene[];
  /** By default, on wherever a sandbox can start. */
  sandbox?: Stage['sandbox'];
  signal?: AbortSignal;
  onStart?(sandbox: Stage['sandbox']): void;
  onScene?(scene: Played, number: number): void;
}

const SCENES_AT_ONCE = 2;

export async function runDemo({ scenes = SCENES, signal, ...options }: DemoOptions = {}): Promise<DemoResult> {
  const sandbox = options.sandbox ?? (await bestSandbox());
  options.onStart?.(sandbox);
  const leftOut = scenes.filter(({ probes }) => probes === 'needed' && sandbox === 'off');
  const played: Played[] = [];
  await inTemporaryFolder(async (folder) => {
    const limit = pLimit(SCENES_AT_ONCE);
    const playing = scenes
      .filter((scene) => !leftOut.includes(scene))
      .map((scene, at) =>
        limit(() => {
          signal?.throwIfAborted();
          return play(scene, { folder: join(folder, String(at)), sandbox, signal });
        }),
      );
    const allEnded = Promise.allSettled(playing);
    try {
      for (const scene of playing) {
        const ended = await scene;
        played.push(ended);
        options.onScene?.(ended, played.length);
      }
    } finally {
      await allEnded;
      signal?.throwIfAborted();
    }
  });
  const reasons = played.flatMap(({ surprises }) => surprises);
  return {
    exit: reasons.length > 0 ? Exit.internal : Exit.passed,
    reasons,
    worker: 'scripted',
    sandbox,
    scenes: played,
    left_out: leftOut.map(({ title }) => title),
  };
}

function bestSandbox(): Promise<Stage['sandbox']> {
  return requireSandbox().then(
    () => 'on',
    () => 'off',
  );
}
