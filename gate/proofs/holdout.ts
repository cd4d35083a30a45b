import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { foldersAbove, removeTree, replaceFile } from '../../base/files.ts';
import { succeeded } from '../../base/process/shell.ts';
import type { Evidence } from '../evidence.ts';
import type { ObservedRun } from '../results/report.ts';
import type { Ruling } from '../ruling.ts';
import { statWithin } from '../snapshot/disk.ts';
import { type Declaration, declarationsIn } from '../tests/declarations.ts';
import { knownFailures } from '../tests/failures.ts';
import { failed, keyOf, ran } from '../tests/identity.ts';
import { outcomesOf } from '../tests/idle.ts';
import { withheldInline } from '../tests/inline-holdout.ts';
import type { Trial } from '../trial.ts';
import { isComplete, isMeasured, testsOf, type Verification, verify } from '../verification.ts';
import { UNUSABLE } from './unusable.ts';

// `--holdout`. The files never enter git, where the worker could read them. Of their results only counts are kept.

const WRONG_PLACE =
  'Each file needs the same path in the holdout folder as in the repository, and a build of the tests belongs in the verifiers, not in setup.';

export async function passHoldout(trial: Trial, evidence: Evidence, folder: string): Promise<Ruling> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)));
  const grafted = await withheldInline(trial, folder, paths);
  const isKnown = knownFailures(trial.policy.known_failures ? (evidence.verification?.runs ?? []) : []);
  const run = async (purpose: string, text?: string): Promise<Verification> => {
    const stage = await trial.runner.stage(trial.tree, purpose);
    for (const path of paths) layOver(stage.root, folder, path, text ?? grafted.get(path));
    // The files are no part of the tree, so they would all count as written by the verifiers.
    const unwatched = { ...stage, mutations: async () => [] };
    return verify(unwatched, trial.policy.verify, { results: trial.policy.results, goesOn: isKnown });
  };
  const passes = (each: ObservedRun): boolean =>
    isKnown(each) || (succeeded(each) && isComplete(each) && !testsOf([each]).some(failed));
  const allPass = ({ faults, runs }: Verification): boolean => faults.length === 0 && runs.every(passes);

  const verification = await run('running the holdout tests');
  const results = testsOf(verification.runs);
  if (!allPass(verification) || (evidence.tests && !isMeasured(verification.runs))) {
    const count = results.filter(failed).length - (evidence.tests?.alreadyFailing.length ?? 0);
    const message = `The change passes the visible checks, but fails ${count > 0 ? `${count} of the ` : ''}tests that are withheld from the worker.`;
    return { rejects: [{ code: 'holdout_failed', message }] };
  }

  // Nobody sees the output, so nobody else could notice that the files were in the wrong place.
  const declared: Declaration[] = [];
  for (const path of evidence.tests ? paths : [])
    declared.push(...((await declarationsIn(path, readFileSync(join(folder, path), 'utf8'))) ?? []));
  const outcomes = [...outcomesOf(declared, results)];
  const passing = new Set(outcomes.flatMap(([, own]) => own.filter(ran)));
  const passed = passing.size;
  const uncollected = outcomes.filter(([{ skipped }, own]) => skipped === 'never' && own.length === 0).length;
  const allRan = passed > 0 && uncollected === 0;
  // A name that ran without the holdout too may come from a copy that setup built of the visible test.
  const visible = new Set(evidence.tests?.results.map(keyOf));
  if (allRan && [...passing].some((test) => !visible.has(keyOf(test))))
    return { notes: [`Proved holdout: ${passed} of the withheld tests ran, and all passed.`] };
  if (
    !allRan &&
    declared.length > 0 &&
    (passed > 0 ||
      outcomes.some(([, own]) => own.length > 0) ||
      results.length <= (evidence.tests?.results.length ?? 0))
  ) {
    const message = `The verifiers ran ${passed} of the holdout tests, and left out ${uncollected || declared.length}. ${WRONG_PLACE}`;
    return { rejects: [{ code: 'holdout_not_run', message }] };
  }
  const broken = await run('proving that the holdout tests run', UNUSABLE);
  if (allPass(broken) || broken.runs.some(({ timed_out }) => timed_out)) {
    const message = `The verifiers never read the holdout files: they pass with all of them made unusable. ${WRONG_PLACE}`;
    return { rejects: [{ code: 'holdout_not_run', message }] };
  }
  return {
    notes: ['Proved holdout: the verifiers pass with the withheld tests in place, and fail with them made unusable.'],
  };
}

function layOver(root: string, folder: string, path: string, text?: string): void {
  // The candidate may have a link or a file in the way, and a write through a link would land elsewhere.
  const stat = statWithin(root);
  removeTree(join(root, foldersAbove(path).find((part) => stat(part)?.isDirectory() === false) ?? path));
  cpSync(join(folder, path), join(root, path));
  if (text !== undefined) replaceFile(join(root, path), text, { durable: false });
}
