import { cpSync, existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  type Change,
  foldersAbove,
  isCode,
  loadProbes,
  Mode,
  onDisk,
  type Reason,
  removeTree,
  roleOf,
  statWithin,
  verified,
} from '../../gate/index.ts';
import type { Job } from '../job/job.ts';
import { lastLines, oneLine, plural } from '../render/text.ts';
import type { Bench } from './bench.ts';
import { tryNewTests } from './new-tests.ts';
import type { EditPlan } from './plan.ts';
import { failed, isFile, versionsOf } from './variations.ts';

// Evidence from the same verifiers, run on variations of a candidate that passed.

/** No language parses this. Verifiers that pass with it in place never read the file. */
const UNUSABLE = ')]}> agy-gate made this file unusable, to see whether the verifiers notice \\ " \' `\n';

const FAILURE_LINES = 6;
const LONGEST_LINE = 160;

/** Takes one line for the report, from a proof that holds. */
type Note = (text: string) => void;

const isTest = (path: string): boolean => roleOf(path) === 'test';
const isTestOrSupport = (path: string): boolean => isTest(path) || roleOf(path) === 'support';

/** The candidate's other changes must also pass the base's tests and test settings. */
export async function baseChecksHold(
  bench: Bench,
  changes: Change[],
  checkPaths: string[],
  note?: Note,
): Promise<Reason[]> {
  const touched = new Set(checkPaths);
  const existing = changes.filter(({ path, before }) => touched.has(path) && (before || roleOf(path) === 'runner'));
  const others = changes.filter(({ path }) => !touched.has(path));
  if (existing.length === 0 || others.length === 0) return [];
  // A new test may need a helper that was put back, or a verifier may name a new test. Either form may pass.
  const withNewTests = changes.filter((change) => !existing.includes(change));
  for (const variant of withNewTests.length > others.length ? [others, withNewTests] : [others]) {
    if (verified(await bench.verifyTree('checking the old tests', await bench.checkout.freeze(variant)))) {
      note?.(`The change also passes with the base's version of ${plural(existing.length, 'check file')}.`);
      return [];
    }
  }
  const message = "was changed, and the other changes fail the verifiers with the base's version of it";
  return existing.map(({ path }) => ({ code: 'base_checks_fail', path, message }));
}

/** `--prove seen`. Each test file is tried alone, since one that runs would cover for one that never does. */
export async function proveSeen(bench: Bench, tree: string, changes: Change[], note?: Note): Promise<Reason[]> {
  const files = changes.filter(({ after }) => isFile(after)).map(({ path }) => path);
  if (files.length === 0)
    return [{ code: 'not_seen', message: 'No file was added or edited, so none can be shown to be seen.' }];
  const tests = await tryNewTests(bench, tree, changes);
  if (tests.faults.length > 0) return tests.faults;
  const code = files.filter(isCode);
  const rest = (code.length > 0 ? code : files).filter((path) => !isTest(path));
  const alone = files.filter((path) => isTest(path) && !tests.settled.has(path));
  const groups = [...alone.map((path) => [path]), ...(rest.length > 0 ? [rest] : [])];
  const unseen: string[] = [];
  for (const group of groups) {
    await bench.lay(tree);
    for (const path of group) writeFileSync(onDisk(bench.root, path), UNUSABLE);
    if (!failed(await bench.verify('proving seen'))) unseen.push(...group);
  }
  const loaded =
    groups.length > 0 ? [`the verifiers fail with ${plural(groups.flat().length, 'file')} made unusable`] : [];
  if (unseen.length === 0) note?.(`Proved seen: ${[...tests.findings, ...loaded].join('; ')}.`);
  return unseen.map((path) => ({
    code: 'not_seen',
    path,
    message: 'is never run: the verifiers do not fail when it is made unusable',
  }));
}

/** `--prove fix`. */
export async function proveFix(bench: Bench, changes: Change[], note?: Note): Promise<Reason[]> {
  const tests = [...changes.filter(({ path }) => isTestOrSupport(path)), ...(await inlineTestChanges(bench, changes))];
  if (!tests.some(({ after }) => after)) {
    return [{ code: 'fix_unproven', message: 'No test was added or changed. Add a test that fails without the fix.' }];
  }
  const onBase = await bench.verifyTree('proving the fix', await bench.checkout.freeze(tests));
  const run = onBase.runs.at(-1);
  if (!run || !failed(onBase)) {
    return [
      { code: 'fix_unproven', message: "The new tests pass on the base's source too, so they do not show the fix." },
    ];
  }
  const ending = lastLines(run.output.replace(/^\s*\n/gm, ''), FAILURE_LINES)
    .split('\n')
    .map((line) => line.trim().slice(0, LONGEST_LINE))
    .join(' | ');
  const how = `\`${run.command}\` exits with ${run.exit}${ending ? `: ${ending}` : '.'}`;
  note?.(oneLine(`Proved fix: on the base with only the new tests, ${how}`));
  return [];
}

/** Rust keeps tests in its source files, so each is changed to the base's source with the candidate's tests. */
async function inlineTestChanges(bench: Bench, changes: Change[]): Promise<Change[]> {
  const sources = changes.filter(({ path, after }) => path.endsWith('.rs') && isFile(after) && !isTestOrSupport(path));
  if (sources.length === 0) return [];
  const { withInlineTests } = await loadProbes();
  const grafted: Change[] = [];
  for (const { path, before, after = '' } of await versionsOf(bench, sources)) {
    const text = withInlineTests(path, before, after);
    if (text === undefined) continue;
    const oid = await bench.checkout.git.text(['hash-object', '-w', '--stdin'], { input: Buffer.from(text) });
    grafted.push({ path, after: { mode: Mode.file, oid } });
  }
  return grafted;
}

/** `--holdout`. The files never enter git, where the worker could read them, and their output is not kept. */
export async function passHoldout(bench: Bench, tree: string, folder: string, note?: Note): Promise<Reason[]> {
  await bench.lay(tree);
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    const path = relative(folder, join(entry.parentPath, entry.name));
    // The candidate may have a link or a file in the way, and a write through a link would land elsewhere.
    const stat = statWithin(bench.root);
    const obstacle = foldersAbove(path).find((part) => stat(part)?.isDirectory() === false) ?? path;
    removeTree(join(bench.root, obstacle));
    cpSync(join(folder, path), join(bench.root, path));
  }
  if (verified(await bench.verify('running the holdout tests'))) {
    note?.('Proved holdout: the verifiers pass with the withheld tests in place.');
    return [];
  }
  return [
    {
      code: 'holdout_failed',
      message: 'The change passes the visible checks, but fails tests that are withheld from the worker.',
    },
  ];
}

/** The tests are copied once, so that they cannot change while the job runs. */
export function sealHoldout({ plan, folder }: Job<EditPlan>): void {
  const sealed = join(folder, 'holdout');
  if (plan.holdout === undefined || existsSync(sealed)) return;
  cpSync(plan.holdout, `${sealed}.part`, {
    recursive: true,
    dereference: true,
    filter: (path) => !path.endsWith('/.git'),
  });
  renameSync(`${sealed}.part`, sealed);
}
