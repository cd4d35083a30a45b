import type { Outcome } from '../base/outcome.ts';
import type { EditResult } from '../src/edit/result.ts';
import type { Attempt } from '../src/edit/state.ts';
import { evidenceRows } from '../src/render/evidence.ts';
import type { Row } from '../src/render/layout.ts';
import { reasonLines } from '../src/render/reasons.ts';
import type { ReviewResult } from '../src/review/result.ts';

export type CommandResult = Outcome &
  Partial<Pick<EditResult, 'attempts'> & Pick<ReviewResult, 'findings' | 'rejected'>>;

/** Something that the worker said, and what the gate made of it. */
export interface Ruling {
  claim: string;
  verdict: string;
  why: string;
  /** What was measured, as the full report gives it. */
  evidence: Row[];
}

/** Every word of a ruling comes from the command's own result. */
export function rulingsOf({ attempts = [], findings = [], rejected = [] }: CommandResult): Ruling[] {
  return [
    ...attempts.map((attempt) => ({
      claim: attempt.account?.summary ?? '',
      verdict: attempt.verdict,
      why: whyOf(attempt),
      evidence: evidenceRows(attempt),
    })),
    ...findings.map(({ title, file, line }) => ({
      claim: title,
      verdict: 'grounded',
      why: `The quoted code is at ${file}:${line}.`,
      evidence: [],
    })),
    ...rejected.map(({ title, message }) => ({ claim: title, verdict: 'rejected', why: message, evidence: [] })),
  ];
}

function whyOf({ reasons, verifiers, commit }: Attempt): string {
  // A failing test says more than its command's exit does.
  const telling = reasons.filter(({ code }) => code === 'test_failed');
  const commands = verifiers.map(({ command }) => `\`${command}\``).join(', ');
  return (
    reasonLines(telling.length > 0 ? telling : reasons)[0] ?? `${commands} passed on commit ${commit.slice(0, 7)}.`
  );
}
