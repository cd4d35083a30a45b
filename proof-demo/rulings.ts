import type { Outcome } from '../base/outcome.ts';
import type { EditResult } from '../src/edit/result.ts';
import type { Attempt } from '../src/edit/state.ts';
import { reasonLines } from '../src/render/reasons.ts';
import type { ReviewResult } from '../src/review/result.ts';

export type CommandResult = Outcome &
  Partial<Pick<EditResult, 'attempts'> & Pick<ReviewResult, 'findings' | 'rejected'>>;

/** Something that the worker said, and what the gate made of it. */
export interface Ruling {
  claim: string;
  verdict: string;
  why: string;
}

/** Every word of a ruling comes from the command's own result. */
export function rulingsOf({ attempts = [], findings = [], rejected = [] }: CommandResult): Ruling[] {
  return [
    ...attempts.map((attempt) => ({
      claim: attempt.account?.summary ?? '',
      verdict: attempt.verdict,
      why: reasonLines(attempt.reasons)[0]?.replace(/\n\s*│/g, '') ?? evidenceOf(attempt),
    })),
    ...findings.map(({ title, file, line }) => ({
      claim: title,
      verdict: 'grounded',
      why: `The quoted code is at ${file}:${line}.`,
    })),
    ...rejected.map(({ title, message }) => ({ claim: title, verdict: 'rejected', why: message })),
  ];
}

function evidenceOf({ verifiers, commit }: Attempt): string {
  return `${verifiers.map(({ command }) => `\`${command}\``).join(', ')} passed on commit ${commit.slice(0, 7)}.`;
}
