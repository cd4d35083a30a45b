import * as z from 'zod';
import { reportedFindingSchema, reviewReportSchema, securityDetailsSchema } from '../../gate/grounding/index.ts';

/** The form that a reviewer is asked to fill. Grounding accepts less, but a model does better with every field set. */
export function answerSchema(security: boolean): z.ZodType {
  const { file, quote, side, title, problem, fix, severity, confidence } = reportedFindingSchema.shape;
  const finding = z.object({
    file,
    line: z.int().describe('The line where the quote starts.'),
    quote,
    side: side.unwrap().describe(side.description ?? ''),
    title,
    problem,
    fix,
    severity: severity.out,
    category: z.string().describe('correctness, security, performance, reliability, design, tests, docs or style'),
    confidence: confidence.out,
  });
  const details = Object.entries(securityDetailsSchema.shape).map(([name, field]) => [
    name,
    field
      .unwrap()
      .unwrap()
      .describe(field.description ?? name),
  ]);
  return reviewReportSchema.extend({
    verdict: reviewReportSchema.shape.verdict.out,
    findings: z.array(security ? finding.extend(Object.fromEntries(details)) : finding),
  });
}
