import * as z from 'zod';
import { sha256 } from '../../base/files.ts';
import { type FileVersions, type Located, locate, type Refusal, type Side } from './locate.ts';
import { type ReportedFinding, reportedFindingSchema, type Severity, summariseIssues } from './report.ts';

/** The files under review, by the name that a reviewer gave. */
export type Revision = (file: string) => FileVersions | Refusal;

export interface Finding extends Omit<ReportedFinding, 'line' | 'side'> {
  /** Made from the file, the category and the code, so that it outlasts a shift of lines and a change of wording. */
  id: string;
  line: number;
  end_line: number;
  /** The line that the reviewer gave, where it was corrected. */
  cited_line?: number;
  side: Side;
  priority: (typeof PRIORITIES)[Severity];
  in_target: boolean;
  /** Whether it counts towards the verdict: it concerns the target, and its confidence is not low. */
  gating: boolean;
  reported_by: string[];
}

export interface Rejected extends Refusal {
  title: string;
  file: string;
  line?: number;
  quote: string;
}

export interface Grounded {
  findings: Finding[];
  rejected: Rejected[];
}

export interface GroundingOptions {
  reportedBy?: string;
  isInTarget?(path: string, place: Located): boolean;
}

const PRIORITIES = { critical: 'P0', high: 'P1', medium: 'P2', low: 'P3', nit: 'P3' } as const;
const STYLE = /^(?:cod(?:e|ing)[ _-])?(?:style|formatting)$/;
const FINGERPRINT_LENGTH = 200;

/** What can be shown of a finding, however malformed. */
const labelSchema = z.object({
  title: z.string().catch('(no title)'),
  file: z.string().catch(''),
  line: z.number().optional().catch(undefined),
  quote: z.string().catch(''),
});

/** Sorts a reviewer's findings into those whose quote is real and the rest. Nothing is dropped. */
export function groundFindings(reported: unknown[], revision: Revision, options: GroundingOptions = {}): Grounded {
  const grounded: Grounded = { findings: [], rejected: [] };
  for (const each of reported) {
    const result = groundFinding(each, revision, options);
    if ('reason' in result) grounded.rejected.push({ ...labelSchema.parse({ ...Object(each) }), ...result });
    else grounded.findings.push(result);
  }
  return grounded;
}

function groundFinding(reported: unknown, revision: Revision, options: GroundingOptions): Finding | Refusal {
  const { data, error } = reportedFindingSchema.safeParse(reported);
  if (error) return { reason: 'malformed_finding', message: `The finding is malformed (${summariseIssues(error)}).` };
  const file = revision(data.file);
  if ('reason' in file) return file;
  const counts = (each: Located | Refusal): boolean =>
    !('reason' in each) && (options.isInTarget?.(file.path, each) ?? true);
  const place = locate(data, file, counts);
  // A change may delete one of two equal lines. The finding is then about that one, not the one that is left.
  const deleted = file.hasOldSide && !counts(place) ? locate({ ...data, side: 'old' }, file, counts) : place;
  const best = counts(deleted) ? deleted : place;
  return 'reason' in best ? best : findingAt(data, file.path, best, options);
}

/** A finding whose place is known. */
export function findingAt(data: ReportedFinding, path: string, place: Located, options: GroundingOptions): Finding {
  const severity = STYLE.test(data.category) && data.severity !== 'nit' ? 'low' : data.severity;
  const inTarget = options.isInTarget?.(path, place) ?? true;
  return {
    id: sha256([path, data.category, fingerprintOf(place)].join('\0')).slice(0, 12),
    ...data,
    file: path,
    line: place.line,
    end_line: place.endLine,
    cited_line: data.line === place.line ? undefined : data.line,
    side: place.side,
    severity,
    priority: PRIORITIES[severity],
    in_target: inTarget,
    gating: inTarget && data.confidence !== 'low',
    reported_by: options.reportedBy === undefined ? [] : [options.reportedBy],
  };
}

/** The whole first line, which is the same however much of it a reviewer quotes. */
function fingerprintOf({ source, line, index }: Located): string {
  const [start, end] = [source.startOfLine(line), source.startOfLine(line + 1)];
  const from = end - start > FINGERPRINT_LENGTH ? index : start;
  return source.compact.slice(from, Math.min(end, from + FINGERPRINT_LENGTH));
}
