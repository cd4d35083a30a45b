import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import { quote } from 'shell-quote';
import type { Reason } from '../base/outcome.ts';
import { packageFile, SELF } from '../base/package.ts';
import { createScratchRepository } from '../src/workspace/scratch-repository.ts';
import { type CommandResult, type Ruling, rulingsOf } from './rulings.ts';
import type { Scene } from './scenes.ts';
import { SHOP } from './shop.ts';

export interface Played {
  title: string;
  aside?: string;
  command: string;
  exit: number;
  rulings: Ruling[];
  /** Empty when the scene ended as its title says. */
  surprises: Reason[];
}

export interface Stage {
  /** A new folder, for the scene's repository, home, state and temporary files. */
  folder: string;
  sandbox: 'on' | 'off';
  signal?: AbortSignal;
}

/** Plays a scene through the real command, which sees nothing of the user's environment but PATH. */
export async function play(scene: Scene, { folder, sandbox, signal }: Stage): Promise<Played> {
  const [root, home, tmp] = [join(folder, 'shop'), join(folder, 'home'), join(folder, 'tmp')];
  for (const path of [home, tmp]) mkdirSync(path, { recursive: true });
  await createScratchRepository(root, SHOP);
  for (const [path, text] of Object.entries(scene.uncommitted ?? {})) writeFileSync(join(root, path), text);

  // The limit is generous so that a busy machine plays the same scene.
  const probeTime = scene.args[0] === 'run' ? ['--probe-time', scene.probes ? '1m' : '0'] : [];
  const [node, script] = SELF;
  const { stdout, stderr } = await execa(node, [script, ...scene.args, ...probeTime, '--sandbox', sandbox, '--json'], {
    extendEnv: false,
    cwd: root,
    env: {
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: home,
      TMPDIR: tmp,
      GIT_CONFIG_NOSYSTEM: '1',
      AGY_BIN: packageFile('dist/simulator/agy.cjs'),
      AGY_SIMULATOR: JSON.stringify({ turns: scene.turns }),
    },
    stdin: 'ignore',
    cancelSignal: signal,
    timeout: 180_000,
    reject: false,
  });
  signal?.throwIfAborted();
  if (!stdout) throw new Error(`agy-gate gave no result: ${stderr}`);
  return judge(scene, JSON.parse(stdout) as CommandResult);
}

function judge({ title, aside, args, expected }: Scene, result: CommandResult): Played {
  const rulings = rulingsOf(result);
  const actual = { exit: result.exit, rulings: rulings.map(({ verdict }) => verdict) };
  const message = `"${title}" should end with ${JSON.stringify(expected)}, but ended with ${JSON.stringify(actual)}.`;
  const surprises = isDeepStrictEqual(actual, expected) ? [] : [{ code: 'demo_surprise', message }, ...result.reasons];
  return { title, aside, command: quote(['agy-gate', ...args]), exit: result.exit, rulings, surprises };
}
