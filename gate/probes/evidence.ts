import * as z from 'zod';

const place = { path: z.string(), line: z.number().int() };

export const ProbeEvidenceSchema = z.object({
  of: z.enum(['change', 'subject']).describe('What was probed: the changed lines, or the code that new tests reach.'),
  caught: z.number().int().describe('How many wrong versions failed an assertion.'),
  survived: z.array(z.object({ ...place, change: z.string() })).describe('Wrong versions that every test passes.'),
  unconfirmed: z
    .array(z.object({ ...place, change: z.string() }))
    .describe('Wrong versions that the tests tried pass, where there was no time for the rest.'),
  unconfirmed_lines: z.array(z.object(place)).describe('Changed lines that the tests tried do not run, likewise.'),
  unreached: z.array(z.object(place)).describe('Changed lines that no test runs.'),
  unprobed: z.array(z.object(place)).optional().describe('Changed lines that run, and have no wrong version.'),
  removed: z.array(z.object(place)).optional().describe('Where code was removed, and nothing took its place.'),
  caught_lines: z.array(z.object(place)).describe('Lines on which a wrong version was caught, and none survived.'),
  not_measured: z.array(z.object({ what: z.string(), why: z.string() })),
  new_tests: z
    .enum(['none', 'notice', 'notice_nothing', 'not_measured'])
    .describe('Whether any new test catches a probe or fails on the base.'),
  lifted: z
    .array(z.object({ path: z.string(), test: z.string(), suites: z.array(z.string()) }))
    .describe('Holds on reworked tests that were shown to be as strong as before.'),
});

export type ProbeEvidence = z.infer<typeof ProbeEvidenceSchema>;
export type Line = ProbeEvidence['unreached'][number];
export type Gap = ProbeEvidence['not_measured'][number];
