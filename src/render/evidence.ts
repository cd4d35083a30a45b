import type { Findings } from '../../gate/judgement.ts';
import type { NamedTest } from '../../gate/tests/identity.ts';
import type { TriedTest } from '../../gate/tests/on-base.ts';
import type { Row } from './layout.ts';
import { probeLines } from './probes.ts';
import { capped, oneLine } from './text.ts';

const MOST_NAMED = 5;

const count = (number: number): string => number.toLocaleString('en');

/** What was shown of a change. A record without evidence, as from 0.1.0 or before verifying, has no rows. */
export function evidenceRows(findings: Partial<Findings> & { verifiers: unknown[] }): Row[] {
  const wasVerified = findings.tests !== undefined && findings.verifiers.length > 0;
  const rows: Row[] = [
    ['Tests', wasVerified ? testLines(findings) : []],
    ['Probes', probeLines(findings.probes)],
    ['Packages', capped((findings.dependencies ?? []).map(dependencyLine))],
  ];
  return rows.filter(([, lines]) => lines.length > 0);
}

/** The first line of the evidence, for a list of many jobs. */
function testCounts({ tests, skipped_tests = 0 }: Partial<Findings>): string {
  if (!tests) return 'not measured';
  const { ran, broken, missing, already_failing, flaky, fixed } = tests;
  const some = (list: unknown[], word: string): string[] => (list.length > 0 ? [`${count(list.length)} ${word}`] : []);
  return [
    `${count(ran)} ran`,
    ...(broken.length + missing.length === 0 ? ['none broken or missing'] : []),
    ...some(broken, 'broken'),
    ...some(missing, 'missing'),
    ...some(already_failing, 'already failing on the base'),
    ...some(flaky, 'flaky'),
    ...some(fixed, 'fixed'),
    ...(skipped_tests > 0 ? [`${count(skipped_tests)} skipped`] : []),
  ].join(', ');
}

function testLines(findings: Partial<Findings>): string[] {
  const { tests, new_tests = [] } = findings;
  const fixed = capped(tests?.fixed.map((test) => `Fixed: ${nameOf(test)}`) ?? [], MOST_NAMED);
  return [testCounts(findings), ...newTestLine(tests?.added.length ?? 0, new_tests), ...fixed];
}

const ON_BASE: Record<TriedTest['on_base'], [one: string, many: string]> = {
  fails: ['fails without the change', 'fail without the change'],
  cannot_load: ['cannot load without the change', 'cannot load without the change'],
  hangs: ['does not end without the change', 'do not end without the change'],
  passes: ['passes on the base too', 'pass on the base too'],
  not_measured: ['was not measured on the base', 'were not measured on the base'],
};

function newTestLine(added: number, tried: TriedTest[]): string[] {
  if (tried.length === 0) return added > 0 ? [`${count(added)} new`] : [];
  const what = `${count(tried.length)} ${tried.length <= added ? 'new' : added === 0 ? 'edited' : 'new or edited'}`;
  const fates = Object.entries(ON_BASE).flatMap(([fate, [one, many]]) => {
    const { length } = tried.filter(({ on_base }) => on_base === fate);
    return length > 0 ? { length, words: length === 1 ? one : many } : [];
  });
  const [only] = fates;
  if (only && only.length > 1 && tried.every(({ on_base }) => on_base === 'cannot_load'))
    return [`${what}, and ${only.length === 2 ? 'neither' : 'none'} loads without the change`];
  if (only && fates.length === 1) return [`${what}, and ${['it', 'both'][only.length - 1] ?? 'all'} ${only.words}`];
  return [`${what}: ${fates.map(({ length, words }) => `${count(length)} ${words}`).join(', ')}`];
}

function dependencyLine({ name, from, to }: Findings['dependencies'][number]): string {
  if (from === null) return oneLine(`Added ${name} ${to}`);
  return oneLine(to === null ? `Removed ${name} ${from}` : `Changed ${name} from ${from} to ${to}`);
}

function nameOf({ name, file }: NamedTest): string {
  return oneLine(file === undefined || file === name ? name : `${name} (${file})`);
}
