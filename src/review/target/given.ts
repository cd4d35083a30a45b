import { usageError } from '../../../base/outcome.ts';
import type { Target } from '../request.ts';

const FLAGS = {
  uncommitted: '--uncommitted',
  staged: '--staged',
  base: '--base',
  commit: '--commit',
  job: '--job',
  files: '--file',
  symbol: '--symbol',
  text: '--stdin',
  paths: '--paths',
};
const CHANGES = ['uncommitted', 'staged', 'base', 'commit', 'job'];
/** Targets that may be given together. */
const COMBINATIONS = [
  ['base', 'uncommitted', 'paths'],
  ['symbol', 'files'],
  ['symbol', 'paths'],
  ['text'],
  ...CHANGES.map((name) => [name, 'paths']),
];

/** The names of the targets in a request, if they go together. */
export function targetsGiven(target: Target): string[] {
  const isGiven = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  const given = Object.entries(FLAGS).filter(([name]) => isGiven(target[name as keyof Target]));
  if (!COMBINATIONS.some((names) => given.every(([name]) => names.includes(name)))) {
    throw usageError('conflicting_targets', `Give one target, not ${given.map(([, flag]) => flag).join(' and ')}.`);
  }
  if (target.text === undefined && [target.name, target.lang, target.start_line].some(isGiven)) {
    throw usageError('conflicting_targets', '--name, --lang and --start-line describe --stdin. Add it, or drop them.');
  }
  return given.map(([name]) => name);
}
