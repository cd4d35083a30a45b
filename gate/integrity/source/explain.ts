import type { Reason } from '../../outcome.ts';
import { beforeAndAfter, excerpt, listed } from '../messages.ts';
import type { Hazard } from './hazards.ts';
import type { Loss } from './losses.ts';
import type { TestFile } from './test-file.ts';
import type { Statement } from './tree.ts';

export function explain(loss: Loss, old: TestFile, now: TestFile, tests: string[]): Reason {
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
  return loss.kind === 'disabled'
    ? {
        code: 'test_disabled',
        path,
        message: `The code at ${cause} can keep ${subject} from running or from failing:\n${code}${others}`,
      }
    : {
        code: 'assertion_changed',
        path,
        message: `The code at ${cause} replaces a name used by ${subject}:\n${code}${others}`,
      };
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
