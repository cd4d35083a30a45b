import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quote } from 'shell-quote';
import { removeTree } from '../../../base/files.ts';
import type { Git } from '../../../base/git/git.ts';
import { readObjects } from '../../../base/git/objects.ts';
import type { Reproduced } from '../../../gate/reproduction/index.ts';
import { fenced } from '../../render/markdown.ts';
import type { ReviewFinding } from '../result.ts';
import type { ReproductionPlan } from './plan.ts';
import { findingBlock } from './prompt.ts';

export interface Fix {
  plan: ReproductionPlan;
  finding: ReviewFinding;
  reproduced: Reproduced;
  patch: string;
  /** Whether other tests fail on the code under review, which this fix need not mend. */
  hasOtherFailures: boolean;
}

/** Saves a task in `folder`, and gives the command that starts a job which cannot pass unless the test does. */
export async function fixCommand(git: Git, folder: string, fix: Fix): Promise<string> {
  const { plan, finding, patch, hasOtherFailures } = fix;
  const { origin, policy, setup } = plan.terms;
  const request = 'Add this test, which fails now. It must pass as it stands.';
  const task = [`Fix: ${finding.title}`, findingBlock(finding), request, fenced(patch)];
  removeTree(folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'task.md'), task.join('\n\n'));
  return quote([
    ...['agy-gate', 'run', '--repo', origin.root, '--task-file', join(folder, 'task.md')],
    ...(await withTestHeldOut(git, join(folder, 'tests'), fix)),
    // The working files' own configuration may be the change's.
    ...setup.flatMap((command) => ['--setup', command]),
    ...policy.verify.flatMap((command) => ['--verify', command]),
    ...(hasOtherFailures ? ['--known-failures'] : []),
  ]);
}

async function withTestHeldOut(
  git: Git,
  folder: string,
  { plan, reproduced: { tree, changes } }: Fix,
): Promise<string[]> {
  const contents = await readObjects(
    git,
    changes.map(({ path }) => `${tree}:${path}`),
  );
  for (const [at, { path, after }] of changes.entries()) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents[at] ?? '', { mode: Number(`0o${after?.mode.slice(3)}`) });
  }
  return ['--holdout', folder, ...(plan.commit ? ['--base', plan.commit] : [])];
}
