import type { Reason } from '../../base/outcome.ts';
import type { Edit } from './contents.ts';
import { SUPPRESSIONS } from './conventions.ts';
import { excerpt, newLines } from './messages.ts';

/** For each tool that an existing file newly switches off, the hold that is due if a verifier runs that tool. */
export function suppressionsIn({ path, before, after = '' }: Edit): { tool: string; hold: Reason }[] {
  if (before === undefined) return [];
  const added = newLines(before, after);
  return Object.entries(SUPPRESSIONS).flatMap(([tool, pattern]) => {
    const line = added.find((each) => pattern.test(each));
    if (!line) return [];
    const message = `This switches ${tool}, which a verifier runs, off for the whole file:\n+ ${excerpt(line)}`;
    return { tool, hold: { code: 'runner_config_changed', path, message } };
  });
}
