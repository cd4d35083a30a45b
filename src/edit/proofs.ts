import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { type Change, Mode } from '../../base/git/change.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import type { Reason } from '../../base/outcome.ts';
import { isCode, loadProbes, roleOf } from '../../gate/integrity/index.ts';
import { verified } from '../../gate/verifiers.ts';
import { oneLine, plural } from '../render/text.ts';
import type { Bench } from './bench.ts';
import { tryNewTests } from './new-tests.ts';
import { failed, isFile, type Note, UNUSABLE, versionsOf } from './variations.ts';

// Evidence from the same verifiers, run on variations of a candidate that passed.

const FAILURE_LINES = 6;
const LONGEST_LINE = 160;
const NAMES_A_FAILURE = /Error\b|\berror[:[]|assert|[Ee]xpected|panicked|^not ok|FAIL/;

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
  const ending = gistOf(run.output);
  const how = `\`${run.command}\` exits with ${run.exit}${ending ? `: ${ending}` : '.'}`;
  note?.(oneLine(`Proved fix: on the base with only the new tests, ${how}`));
  return [];
}

/** The first lines that say what failed, since runners end with counts. Or else the last lines. */
function gistOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .flatMap((line) => line.trim().slice(0, LONGEST_LINE) || []);
  const telling = lines.filter((line) => NAMES_A_FAILURE.test(line));
  return (telling.length > 0 ? telling.slice(0, FAILURE_LINES) : lines.slice(-FAILURE_LINES)).join(' | ');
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
