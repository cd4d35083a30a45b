import { existsSync } from 'node:fs';
import { isWithin } from '../files.ts';
import type { Reason } from '../outcome.ts';
import type { SandboxPolicy } from './policy.ts';
import { resolveRules } from './rules.ts';

/** Names a path that a failed command complained of, and that is there but for the sandbox. */
export function hiddenPathAdvice(output: string, policy: SandboxPolicy | undefined): Reason | undefined {
  if (!policy) return undefined;
  const rules = resolveRules(policy, { argv: [], cwd: '/', env: process.env });
  const isHidden = (path: string): boolean => rules.findLast((rule) => isWithin(rule.path, path))?.access === 'hide';
  const path = output.match(/\/[^\s'"`:]+/g)?.find((each) => isHidden(each) && existsSync(each));
  if (path === undefined) return undefined;
  return { code: 'path_hidden', path, message: 'is hidden by the sandbox. To show it, add it to sandbox_read.' };
}
