import * as z from 'zod';
import { describeIssues, duplicateKey } from '../../base/json.ts';
import { Exit, Failure, messageOf } from '../../base/outcome.ts';

/** Gravest first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'nit'] as const;
export type Severity = (typeof SEVERITIES)[number];
export const FAIL_ON = [...SEVERITIES, 'none'] as const;
export type FailOn = (typeof FAIL_ON)[number];
const CONFIDENCES = ['high', 'medium', 'low'] as const;
const FINDINGS_LIMIT = 10_000;

const inAnyCase = <T extends z.ZodType>(schema: T): z.ZodPreprocess<T> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), schema);
/** An optional detail. If it is malformed it is dropped, and the finding stays. */
const extra = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);

export const citationSchema = z.object({
  file: z.string().describe('The path, relative to the repository root.'),
  line: z.coerce.number().int().positive().optional().catch(undefined).describe('The line where the quote starts.'),
  quote: z.string().describe('Code copied exactly from that file.'),
});

export const securityDetailsSchema = z.object({
  cwe: extra(z.coerce.string()).describe('Such as CWE-89.'),
  owasp: extra(z.string()).describe('Such as A03:2021 Injection.'),
  exploitability: extra(z.string()).describe('What an attacker needs: access, conditions and effort.'),
  attack_scenario: extra(z.string()).describe('A concrete attack, and what it gains.'),
  data_flow: extra(z.array(z.string())).describe('The steps from source to sink, each as "file:line what happens".'),
});

export const reportedFindingSchema = citationSchema.extend({
  side: extra(z.enum(['new', 'old'])).describe('"old" when the quote is code that the change deletes.'),
  title: z.string(),
  problem: z.string(),
  fix: z.string(),
  severity: inAnyCase(z.enum(SEVERITIES)),
  category: inAnyCase(z.string()),
  confidence: inAnyCase(z.enum(CONFIDENCES)),
  ...securityDetailsSchema.shape,
});
export type ReportedFinding = z.infer<typeof reportedFindingSchema>;

/** Findings are checked one by one later, so that a malformed one does not hide the others. */
export const reviewReportSchema = z.object({
  summary: z.string(),
  verdict: inAnyCase(z.enum(['approve', 'request_changes'])),
  files_reviewed: z.array(z.string()),
  findings: z.array(z.unknown()).max(FINDINGS_LIMIT),
});
export type ReviewReport = z.infer<typeof reviewReportSchema>;

export function summariseIssues(error: z.ZodError): string {
  return describeIssues(error).slice(0, 3).join('; ');
}

export function malformedReport(cause: string): Failure {
  const message = `The review report is malformed: ${cause}. docs/internals/grounding.md describes its form.`;
  return new Failure(Exit.envelope, { code: 'malformed_report', message });
}

/** A repeated key is refused, since a second, empty `findings` would hide the first. */
export function parseReport(json: string): unknown {
  try {
    const report: unknown = JSON.parse(json);
    const repeated = duplicateKey(json);
    if (repeated !== undefined) throw new Error(`the key "${repeated}" is given twice`);
    return report;
  } catch (error) {
    throw malformedReport(messageOf(error));
  }
}
