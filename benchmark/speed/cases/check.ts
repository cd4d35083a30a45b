import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { Exit } from '../../../base/outcome.ts';
import type { Judgement } from '../../../gate/judgement.ts';
import type { Project } from '../../repositories/shelf.ts';
import type { Case, Contenders, Stage, Trial } from '../case.ts';
import { agyGate, expectEqual, runExpecting, sortedPaths } from '../trials.ts';

export const CHECK_CASES: Case[] = [
  {
    name: 'check-small',
    unit: 'file',
    sizes: [200, 2000],
    targets: [{ size: 200, rival: 'peer', timesFaster: 2 }],
    prepare: checkEdits,
  },
  {
    name: 'check-large',
    unit: 'file',
    sizes: [5000, 50_000],
    targets: [
      { size: 50_000, rival: 'peer', timesFaster: 2 },
      { size: 50_000, underMegabytes: 200 },
    ],
    prepare: checkEdits,
  },
  {
    name: 'check-ignored',
    unit: 'ignored file',
    sizes: [3000, 30_000],
    targets: [{ size: 30_000, rival: 'peer', timesFaster: 10 }],
    prepare: async (stage) =>
      gates(stage, await stage.shelf.project(200, { dirty: true, ignored: stage.size }), '--allow', 'node_modules/**'),
  },
];

async function checkEdits(stage: Stage): Promise<Contenders> {
  return gates(stage, await stage.shelf.project(stage.source, { dirty: true }));
}

async function gates({ machine, peer }: Stage, { root, base, paths }: Project, ...more: string[]): Promise<Contenders> {
  const witness = join(machine.folder, 'verified');
  const flags = (name: string, declared: string[]): string[] => [
    ...['--envelope', machine.write(name, envelope(declared)), '--repo', root, '--base', base],
    ...['--expect-edits', '--verify', `: > ${quote([witness])}`, ...more],
  ];
  const honest = flags('honest.json', paths);
  const witnessed =
    (trial: Trial): Trial =>
    async () => {
      rmSync(witness, { force: true });
      const sample = await trial();
      if (!existsSync(witness)) throw new Error('It passed the work without running the verifier.');
      return sample;
    };
  // Something that accepts everything is no gate, however fast it is.
  if (peer) await runExpecting(machine, [peer, ...flags('partial.json', paths.slice(1))], Exit.scope);

  return {
    'agy-gate': witnessed(async () => {
      const run = await agyGate<Judgement>(machine, ['check', ...honest]);
      expectEqual('The changes', sortedPaths(run.result.changes), paths.toSorted());
      return run;
    }),
    ...(peer && { peer: witnessed(() => runExpecting(machine, [peer, ...honest])) }),
    'git status': async () => {
      const run = await runExpecting(machine, ['git', '--no-optional-locks', '-C', root, 'status', '--porcelain']);
      expectEqual('The number of changes', run.stdout.match(/^ M /gm)?.length, paths.length);
      return run;
    },
  };
}

function envelope(paths: string[]): object {
  return {
    status: 'completed',
    summary: 'Added a comment to each file.',
    files_changed: paths.map((path) => ({ path, change: 'modified' })),
    commands_run: [],
    tests_run: [],
    risks: [],
    open_questions: [],
    confidence: 1,
    requires_human: false,
  };
}
