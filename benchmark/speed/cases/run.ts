import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { unlessMissing } from '../../../base/files.ts';
import type { EditResult } from '../../../src/edit/result.ts';
import type { Machine, Sample } from '../../harness/machine.ts';
import { edited } from '../../repositories/edits.ts';
import type { Project } from '../../repositories/shelf.ts';
import type { Case, Contenders, Stage } from '../case.ts';
import { agyGate, expectEqual, gitWorktree, sortedPaths } from '../trials.ts';

/** Stands in for a package manager, offline. Its stamp tells one installation from the next. */
const INSTALL = `const fs = require('node:fs');
for (let file = 0; file < process.argv[1]; file++) {
  const folder = 'node_modules/package-' + Math.floor(file / 10);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(folder + '/' + file + '.js', 'exports.id = ' + file);
}
fs.writeFileSync('node_modules/stamp', String(Date.now()));`;

export const RUN_CASES: Case[] = [
  {
    name: 'run-cold',
    unit: 'file',
    sizes: [5000, 50_000],
    prepare: (stage) => wholeRuns(stage, { cold: true }),
  },
  {
    name: 'run-warm',
    unit: 'file',
    sizes: [5000, 50_000],
    targets: [{ size: 50_000, rival: 'git worktree', timesFaster: 3 }],
    prepare: (stage) => wholeRuns(stage, { cold: false }),
  },
  {
    name: 'run-setup',
    unit: 'installed file',
    sizes: [3000, 30_000],
    async prepare(stage) {
      const project = await stage.shelf.project(200);
      // Only a plain install is known not to depend on the source, so the stand-in takes npm's place.
      const bin = join(stage.machine.folder, 'bin');
      const install = quote([process.execPath, '--eval', INSTALL.replaceAll('\n', ' '), `${stage.size}`]);
      mkdirSync(bin);
      writeFileSync(join(bin, 'npm'), `#!/bin/sh\nexec ${install}\n`, { mode: 0o755 });
      stage.machine.env.PATH = `${bin}:${stage.machine.env.PATH}`;
      const job = () => editJob(stage, project, ['--setup', 'npm ci', '--verify', 'cat node_modules/stamp']);
      const stampOf = ({ attempts }: EditResult) => Number(attempts[0]?.verifiers[0]?.output) || 'missing';
      const first = stampOf((await job()).result);
      return {
        'agy-gate': async () => {
          const run = await job();
          if (first === 'missing' || stampOf(run.result) !== first) throw new Error('Setup was not reused.');
          return run;
        },
      };
    },
  },
];

async function wholeRuns(stage: Stage, { cold }: { cold: boolean }): Promise<Contenders> {
  const project = await stage.shelf.project(stage.source);
  return {
    'agy-gate': async () => {
      if (cold) await emptyPool(stage.machine);
      return editJob(stage, project);
    },
    'git worktree': gitWorktree(stage.machine, project.root),
  };
}

export async function emptyPool(machine: Machine): Promise<void> {
  await agyGate(machine, ['gc']);
  expectEqual('The pool', unlessMissing(() => readdirSync(join(machine.env.AGY_GATE_HOME, 'workspaces'))) ?? [], []);
}

/** A job that passes. Its edit is new each time, so that git has none of its objects yet. */
export async function editJob(
  { machine, sandbox }: Stage,
  { root, paths }: Project,
  terms = ['--verify', 'true'],
): Promise<Sample & { result: EditResult }> {
  const write = Object.fromEntries(paths.map((path) => edited(root, path, randomUUID())));
  machine.script({ turns: [{ steps: [{ write }] }] });
  const args = ['run', 'Add comments', '--repo', root, '--sandbox', sandbox, ...terms];
  const run = await agyGate<EditResult>(machine, args);
  const attempts = run.result.attempts.map(({ verdict, changes, verifiers }) => ({
    verdict,
    paths: sortedPaths(changes),
    verifiers: verifiers.length,
  }));
  expectEqual('The attempts', attempts, [{ verdict: 'passed', paths: paths.toSorted(), verifiers: 1 }]);
  return run;
}
