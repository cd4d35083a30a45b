import * as z from 'zod';
import { Exit, type Outcome, type Reason } from '../../../base/outcome.ts';
import { citationSchema, locate, type Refusal } from '../../../gate/grounding/index.ts';
import { fenced } from '../../render/markdown.ts';
import { linesOf } from '../material/document.ts';
import { isAdmitted } from '../material/file-kinds.ts';
import { fileList } from '../material/file-list.ts';
import { namedCode } from '../material/related.ts';
import { ReviewedFiles } from '../material/reviewed-files.ts';
import { excerptOf, modelText } from '../present.ts';
import { QUOTING, UNTRUSTED, workspaceRules } from '../prompt.ts';
import type { ExcerptLine } from '../result.ts';
import { failuresOf, Reviewer, type Worker } from '../reviewer.ts';
import type { Source } from '../target/subject.ts';

/** A question about a repository, decided in full before it is asked. Its text is redacted already. */
export interface Exploration extends Source {
  tree: string;
  /** Without one, the answer is an inventory of the repository. */
  question?: string;
  context?: string;
  paths: string[];
}

export interface Claim {
  claim: string;
  file: string;
  line: number;
  end_line: number;
  quote: string;
  excerpt: ExcerptLine[];
}

export interface RejectedClaim extends Refusal, z.infer<typeof claimSchema> {}

export interface ExploreResult extends Outcome {
  verdict: 'answered' | 'inconclusive';
  /** The model's own words. Only `claims` are checked. */
  answer: string;
  claims: Claim[];
  rejected: RejectedClaim[];
  open_questions: string[];
  notes: string[];
  job?: string;
}

const claimSchema = z.object({ claim: z.string().describe('One fact that the quote shows.'), ...citationSchema.shape });
const acceptedSchema = z.object({
  answer: z.string(),
  claims: z.array(claimSchema).max(1000),
  open_questions: z.array(z.string()).describe('What the code did not settle.').default([]),
});
const answerSchema = acceptedSchema.extend({ claims: z.array(claimSchema.extend({ line: z.int() })) });

const INVENTORY = `Take an inventory of this repository for someone new to it: its purpose, languages, entry points, main \
parts and how they depend on each other, how it is built and tested, its conventions, and where it is risky to change.`;
const METHOD = `Answer from the code, not from memory. Keep the answer short, and back each fact in it with an entry in \
claims. Put what you could not establish in open_questions.`;
const UNSUPPORTED: Reason = { code: 'no_grounded_claim', message: 'No claim backs the answer. Ask more narrowly.' };

export async function runExploration(exploration: Exploration, worker: Worker): Promise<ExploreResult> {
  const files = new ReviewedFiles(exploration, [], worker.folder);
  const prompt = await promptFor(exploration, worker, files);
  const reply = await new Reviewer(worker, undefined).ask({ prompt, schema: answerSchema, accepted: acceptedSchema });
  const { answer = '', claims: claimed = [], open_questions = [] } = reply.answer ?? {};
  const judged = await Promise.all((await files.loadCited(claimed)).map((claim) => groundClaim(claim, files)));
  const claims = judged.filter((claim) => 'excerpt' in claim);
  const rejected = judged.filter((claim) => 'reason' in claim);
  const reasons = [
    ...failuresOf([reply]),
    ...rejected.map(({ file, claim, message }) => ({
      code: 'claim_rejected',
      path: file,
      message: `"${claim}" was rejected. ${message}`,
    })),
    ...(reply.answer && claims.length === 0 ? [UNSUPPORTED] : []),
  ];
  const exit = reasons.length > 0 ? Exit.inconclusive : Exit.passed;
  return {
    exit: reply.exit === Exit.strayWrite ? reply.exit : exit,
    reasons,
    verdict: reasons.length > 0 ? 'inconclusive' : 'answered',
    answer: await modelText(answer),
    claims,
    rejected,
    open_questions: await Promise.all(open_questions.map(modelText)),
    notes: reply.note ? [reply.note] : [],
  };
}

async function promptFor(
  { question, context, paths }: Exploration,
  worker: Worker,
  files: ReviewedFiles,
): Promise<string> {
  return [
    worker.persona,
    question ? `Answer this question about a repository:\n${fenced(question)}` : INVENTORY,
    METHOD,
    workspaceRules(worker),
    UNTRUSTED,
    QUOTING,
    paths.length > 0 && `Look first at: ${JSON.stringify(paths)}`,
    context && `Background from the caller:\n${fenced(context)}`,
    ...(await namedCode(question ?? '', files, worker.folder)),
    fileList((await files.paths()).filter(isAdmitted), paths),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function groundClaim(claimed: z.infer<typeof claimSchema>, files: ReviewedFiles): Promise<Claim | RejectedClaim> {
  const shown = { ...claimed, claim: await modelText(claimed.claim) };
  const file = files.revision(claimed.file);
  if ('reason' in file) return { ...shown, ...file };
  const place = locate(claimed, file);
  if ('reason' in place) return { ...shown, ...place };
  const lines = { line: place.line, end_line: place.endLine };
  return { ...shown, file: file.path, ...lines, excerpt: excerptOf(linesOf(place.source.text), lines) };
}
