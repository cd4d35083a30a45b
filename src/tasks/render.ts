import { Exit } from '../../base/outcome.ts';
import { verdictOf } from '../../gate/verdict.ts';
import { headline, section } from '../render/layout.ts';
import { reasonLines } from '../render/reasons.ts';
import { oneLine, printable, quoted } from '../render/text.ts';
import type { TextResult } from './task.ts';
import type { TransferOutcome } from './transfer.ts';

/** A passed answer stands alone, so that it can be piped. Any other is set off below the reasons. */
export function renderText(result: TextResult<TransferOutcome>): string {
  const { job, exit, reasons, response, output, resume_command } = result;
  if (exit !== Exit.passed) {
    const next = response === '' && exit !== Exit.usage ? `agy-gate resume ${job}` : `agy-gate continue ${job} "TEXT"`;
    return [
      `${headline(verdictOf(exit), exit)}  ${job}`,
      ...section('Why', reasonLines(reasons)),
      ...section('Answer', response === '' ? [] : [quoted(response, '')]),
      ...section('Next', [next]),
    ].join('\n');
  }
  if (output !== undefined) return `Wrote ${oneLine(output)}`;
  return [printable(response), ...section('Resume in agy', resume_command ? [oneLine(resume_command)] : [])].join('\n');
}
