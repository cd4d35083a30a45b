import type { Change } from '../../base/git/change.ts';
import { WHOLE_FILE } from '../results/recording.ts';
import type { TestResult } from '../results/report.ts';
import { covers, type Declaration, type Declarations, declarationFinder } from './declarations.ts';
import { failed, keyOf, ownTitle, Pairing, ran } from './identity.ts';

export interface Comparison {
  /** Each of the candidate's results that the base has too, with the base's. */
  onBase: Map<TestResult, TestResult>;
  /** The candidate's other results. */
  unmatched: TestResult[];
  /** Tests that ran on the base, and are now gone or skipped. */
  lost: TestResult[];
}

export interface Context {
  changes: Change[];
  declarations: Declarations;
  /** Applies the renames that the change makes throughout. */
  rename(text: string): string;
}

/** Finds each of the base's tests among the candidate's, also where it was retitled or moved. */
export function compare(base: TestResult[], candidate: TestResult[], context: Context): Comparison {
  const { changes, declarations, rename } = context;
  const [oldSource, newSource] = [declarationFinder(declarations.before), declarationFinder(declarations.after)];
  const fresh = new Set<Declaration | undefined>(declarations.fresh);
  const changed = new Map(changes.map((change) => [change.path, change]));
  const isLoad = ({ failure }: TestResult): boolean => failure === 'load';

  const pairing = new Pairing(base, candidate)
    // Namesakes pair by their status first, so that their order does not matter.
    .by((test) => `${test.status} ${keyOf(test)}`)
    .by(keyOf)
    .by((test) => rename(keyOf(test)), keyOf)
    .by(
      (test) => {
        const old = oldSource(test);
        return placeOf(old && declarations.successors.get(old));
      },
      (test) => placeOf(newSource(test)),
    )
    // Moved, in a language that is not parsed or under a computed title.
    .by(
      (test) => (changed.has(test.file ?? '') ? ownTitle(test) : undefined),
      (test) => (changed.has(test.file ?? '') ? ownTitle(test) : undefined),
    );

  // What is left pairs by count within its file. But a test that the source shows to be new stands in only for one
  // whose own code went, and a failing test whose code is untouched cannot leave by changing its name.
  const wasRewritten = (test: TestResult): boolean => {
    const old = oldSource(test);
    if (test.name === WHOLE_FILE) return changed.has(test.file ?? '');
    // An unrelated test that passes must not be taken for the cure of one that failed and is gone.
    if (old && failed(test) && !declarations.successors.has(old)) return false;
    if (old) return declarations.successors.get(old)?.body !== old.body;
    const isHere = ({ path }: { path: string }): boolean => covers(test.file, path);
    const rewrites = declarations.before.filter((each) => each.computed && isHere(each));
    return (
      declarations.unread.some((path) => isHere({ path })) ||
      rewrites.some((each) => declarations.successors.get(each)?.body !== each.body)
    );
  };
  const fileOf = (test: TestResult): string | undefined => (isLoad(test) ? undefined : `in ${test.file}`);
  const isFresh = (test: TestResult): boolean => fresh.has(newSource(test));
  const withStatus = (test: TestResult): string | undefined => fileOf(test) && `${test.status} ${fileOf(test)}`;
  pairing
    .by(withStatus, (test) => (isFresh(test) ? undefined : withStatus(test)))
    .by((test) => (wasRewritten(test) ? fileOf(test) && rename(`in ${test.file}`) : undefined), fileOf)
    .by(
      (test) => (failed(test) ? undefined : fileOf(test)),
      (test) => (isFresh(test) ? undefined : fileOf(test)),
    );

  const nowSkipped = pairing.pairs.flatMap(([old, now]) => (ran(old) && now.status === 'skipped' ? old : []));
  // A file that crashed or hung on the base stood in for its tests, which are here now.
  const filesRun = new Set(candidate.map(({ file }) => file));
  const isMended = (test: TestResult): boolean => test.name === WHOLE_FILE && failed(test) && filesRun.has(test.file);
  return {
    onBase: new Map(pairing.pairs.map(([old, now]) => [now, old])),
    unmatched: pairing.now,
    lost: [...pairing.old.filter((test) => ran(test) && !isMended(test)), ...nowSkipped],
  };
}

function placeOf(declaration: { path: string; line: number } | undefined): string | undefined {
  return declaration && `${declaration.path}:${declaration.line}`;
}

/** Replaces whole names and paths only, so that renaming `add` leaves `address` alone but changes `test_add`. */
export function renamer(renames: [string, string][]): (text: string) => string {
  if (renames.length === 0) return (text) => text;
  const names = new Map(renames);
  const escaped = [...names.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, '\\$&'));
  const pattern = new RegExp(`(?<![A-Za-z0-9])(?:${escaped.join('|')})(?![a-z0-9])`, 'g');
  return (text) => text.replace(pattern, (name) => names.get(name) ?? name);
}
