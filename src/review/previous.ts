import * as z from 'zod';
import { messageOf, usageError } from '../../base/outcome.ts';
import { holdsCredentials } from '../../base/secrets/files.ts';
import { haveSimilarTitles, locate, summariseIssues } from '../../gate/grounding/index.ts';
import { readInput } from './input.ts';
import { overlaps } from './material/document.ts';
import type { ReviewedFiles } from './material/reviewed-files.ts';
import type { Comparison, ReviewFinding } from './result.ts';

const earlierSchema = z.object({
  id: z.string(),
  file: z.string(),
  line: z.number(),
  quote: z.string(),
  title: z.string(),
  severity: z.string(),
  category: z.string().optional(),
  side: z.enum(['new', 'old']).default('new'),
});
export type Earlier = z.infer<typeof earlierSchema>;

/** The findings of an earlier `review --json`. */
export async function readPrevious(file: string): Promise<Earlier[]> {
  const text = await readInput(file, 'earlier review');
  try {
    return z.object({ findings: z.array(earlierSchema) }).parse(JSON.parse(text)).findings;
  } catch (error) {
    const cause = error instanceof z.ZodError ? summariseIssues(error) : messageOf(error);
    throw usageError('bad_previous', `${file} is not the output of \`agy-gate review --json\`: ${cause}.`);
  }
}

/** Marks each finding as new or persisting, and says what became of the earlier ones that were not repeated. */
export async function compareWithPrevious(
  findings: ReviewFinding[],
  previous: Earlier[],
  { files, seesWholeTree }: { files: ReviewedFiles; seesWholeTree: boolean },
): Promise<Comparison> {
  await files.load(previous.map(({ file }) => file));
  const comparison: Comparison = { resolved: [], not_reported_again: [] };
  for (const finding of findings) finding.status = 'new';
  for (const reported of previous) {
    const earlier = await followed(reported, files);
    const path = files.find(earlier.file)?.path;
    const candidates = findings.filter(({ status, file }) => status === 'new' && file === (path ?? earlier.file));
    const unclaimed = candidates.filter((each) => !previous.some(({ id }) => id === each.id));
    const again =
      candidates.find(({ id }) => id === earlier.id) ?? unclaimed.find((each) => restates(each, earlier, files));
    const { id, file, line, title, severity } = earlier;
    if (again) again.status = 'persisting';
    else
      comparison[isResolved(earlier, files, seesWholeTree) ? 'resolved' : 'not_reported_again'].push({
        id,
        file,
        line,
        title,
        severity,
      });
  }
  return comparison;
}

/** A file that is gone may only have been renamed, with the defect in it. */
async function followed(earlier: Earlier, files: ReviewedFiles): Promise<Earlier> {
  if (earlier.side === 'old' || files.find(earlier.file)?.now !== undefined) return earlier;
  return { ...earlier, file: (await files.holderOf(earlier.quote)) ?? earlier.file };
}

/** An id changes with the quote's first line, so a like title or the same code under the same category also counts. */
function restates(finding: ReviewFinding, earlier: Earlier, files: ReviewedFiles): boolean {
  if (haveSimilarTitles(finding, earlier)) return true;
  const file = files.revision(earlier.file);
  const place = 'reason' in file ? file : locate({ ...earlier, line: finding.line }, file);
  if ('reason' in place || place.side !== finding.side || finding.category !== earlier.category) return false;
  return overlaps([finding.line, finding.end_line], place.ranges);
}

/** Only the code can show a fix: what was quoted is gone or, for a deletion, is back. */
function isResolved(earlier: Earlier, files: ReviewedFiles, seesWholeTree: boolean): boolean {
  const file = files.revision(earlier.file);
  if ('reason' in file) return seesWholeTree && earlier.side === 'new' && !holdsCredentials(earlier.file);
  const place = locate(earlier, { ...file, hasOldSide: false });
  const isGone = 'reason' in place && place.reason === 'quote_not_found';
  return earlier.side === 'new' ? isGone : !('reason' in place);
}
