import type { Reason } from '../../../base/outcome.ts';
import { groupBy } from '../lists.ts';
import { beforeAndAfter, excerpt, listed } from '../messages.ts';
import type { Hazard } from './hazards.ts';
import type { Loss } from './losses.ts';
import type { TestFile } from './test-file.ts';
import type { Statement } from './tree.ts';

export const MOST_SHOWN = 8;

/** One reason for each cause, however many tests it affects. */
export function explainLosses(losses: { loss: Loss; now: TestFile; test?: string }[], old: TestFile): Reason[] {
  const byCause = groupBy(losses, ({ loss, now }) =>
    loss.kind === 'changed' ? `was ${loss.old.at.start}` : `${now.path} ${loss.by.start}`,
  );
  return [...byCause.values()].slice(0, MOST_SHOWN).flatMap((group) => {
    const tests = [...new Set(group.flatMap(({ test }) => test ?? []))];
    return group.slice(0, 1).map(({ loss, now }) => explain(loss, old, now, tests));
  });
}

function explain(loss: Loss, old: TestFile, now: TestFile, tests: string[]): Reason {
  const { path } = old;
  const subject =
    tests.length > 1 ? `${tests.length} tests` : tests.map((name) => `"${excerpt(name)}"`).join() || 'shared test code';
  const others = tests.length > 1 ? `\n${listed(tests)}` : '';
  if (loss.kind === 'changed') {
    const what = { assertion: 'An assertion', cases: 'A case', declaration: 'A value', step: 'A step' }[loss.old.kind];
    const change = beforeAndAfter(sourceOf(old, loss.old.at), loss.now ? sourceOf(now, loss.now.at) : '');
    return { code: 'assertion_changed', path, message: `${what} of ${subject} was removed or rewritten:\n${change}` };
  }
  const cause = `line ${lineOf(now, loss.by)}${now.path === path ? '' : ` of ${now.path}`}`;
  const code = `+ ${excerpt(sourceOf(now, loss.by).split('\n')[0] ?? '')}`;
  const effect = {
    disabled: `can keep ${subject} from running or from failing`,
    shadowed: `replaces a name used by ${subject}`,
    altered: `changes a value used by ${subject}`,
  }[loss.kind];
  const message = `The code at ${cause} ${effect}:\n${code}${others}`;
  return { code: loss.kind === 'disabled' ? 'test_disabled' : 'assertion_changed', path, message };
}

export function explainHazard({ effect, at }: Hazard, file: TestFile): Reason {
  const message = `The code at line ${lineOf(file, at)} ${effect}:\n${beforeAndAfter('', sourceOf(file, at))}`;
  return { code: 'test_disabled', path: file.path, message };
}

export function explainRemovedHook({ at }: Hazard, file: TestFile): Reason {
  const message = `Code that decides how pytest runs was removed:\n${beforeAndAfter(sourceOf(file, at), '')}`;
  return { code: 'runner_config_changed', path: file.path, message };
}

function sourceOf({ text }: TestFile, { start, end }: Statement): string {
  return text.slice(start, end);
}

function lineOf({ text }: TestFile, { start }: Statement): number {
  return text.slice(0, start).split('\n').length;
}
