import pLimit from 'p-limit';
import { Exit, type Reason } from '../../base/outcome.ts';
import {
  type FailOn,
  type Finding,
  groundFindings,
  judgeReview,
  mergeFindings,
  reviewReportSchema,
  unfoundedObjection,
} from '../../gate/grounding/index.ts';
import { PROMPT_LIMIT_BYTES } from '../agy/index.ts';
import { countAffected } from './affected.ts';
import { answerSchema } from './answer.ts';
import { coverageOf, type Reading } from './coverage.ts';
import { type Document, isInTarget, newLineOf } from './material/document.ts';
import { isAdmitted } from './material/file-kinds.ts';
import { FILE_LIST_BYTES, fileList } from './material/file-list.ts';
import type { Material } from './material/load.ts';
import { type Section, splitIntoParts } from './material/parts.ts';
import { RELATED_BYTES, relatedCode } from './material/related.ts';
import { ReviewedFiles } from './material/reviewed-files.ts';
import { modelText, presentFindings, withModelText } from './present.ts';
import { compareWithPrevious, type Earlier } from './previous.ts';
import { instructions, type Steering } from './prompt.ts';
import type { ReviewFinding, ReviewResult } from './result.ts';
import { failuresOf, Reviewer, type Worker } from './reviewer.ts';
import { patternFindings, SCANNER, secretFindings } from './security/scan.ts';
import type { Subject } from './target/subject.ts';

/** A review, decided in full before it starts. */
export interface Review {
  subject: Subject;
  steering: Steering;
  /** Empty for agy's default. */
  models: string[];
  failOn: FailOn;
  maxParts: number;
  previous?: Earlier[];
}

interface Session {
  review: Review;
  documents: Map<string, Document>;
  files: ReviewedFiles;
  worker: Worker;
}

/** Few enough that prompts are built as they are needed, and that a spent quota stops the rest. */
const PARTS_AT_ONCE = 4;
const LEADS_PER_PART = 20;
const LEADS_BYTES = 4000;

/** Has every part read by every model, and judges what they say. */
export async function runReview(review: Review, material: Material, worker: Worker): Promise<ReviewResult> {
  const { subject, steering, models, failOn, maxParts } = review;
  const documents = new Map(material.documents.map((document) => [document.path, document]));
  const session = { review, documents, worker, files: new ReviewedFiles(subject, material.documents, worker.folder) };
  const folder = subject.tree && worker.folder;
  const opening = instructions({
    ...steering,
    target: subject.description,
    folder,
    persona: worker.persona,
    shell: worker.shell,
  });
  const reserved =
    Buffer.byteLength(opening) +
    1000 +
    (folder ? RELATED_BYTES + FILE_LIST_BYTES : 0) +
    (steering.security ? LEADS_BYTES : 0);
  const { parts, uncovered } = splitIntoParts(material.documents, PROMPT_LIMIT_BYTES - reserved, maxParts);
  const leads = steering.security ? material.documents.flatMap(patternFindings) : [];
  const reviewers = (models.length > 0 ? models : [undefined]).map((model) => new Reviewer(worker, model));
  const readPart = async (part: Section[], at: number): Promise<Reading[]> => {
    const position = parts.length > 1 ? [`This is part ${at + 1} of ${parts.length}. Others review the rest.`] : [];
    const sent = [...new Set(part.map(({ document }) => document))];
    const extras = [...(folder ? await surroundings(session, sent) : []), ...leadsIn(sent, leads)];
    const prompt = [opening, ...position, ...part.map(({ text }) => text), ...extras].join('\n\n');
    return Promise.all(reviewers.map((reviewer) => read(session, reviewer, part, prompt)));
  };
  const readings = (await pLimit(PARTS_AT_ONCE).map(parts, readPart)).flat();

  const replies = readings.map(({ reply }) => reply);
  const coverage = coverageOf(material, uncovered, readings, session.files);
  const scanned = [...[...material.documents, ...material.withheld].flatMap(secretFindings), ...leads];
  const reported = readings.flatMap(({ grounded }) => grounded.findings);
  const found = mergeFindings([...(await countAffected(reported, material.documents, session.files)), ...scanned]);
  const findings = await presented(session, found);
  const rejected = await Promise.all(readings.flatMap(({ grounded }) => grounded.rejected).map(withModelText));
  const gaps: Reason[] = [
    ...failuresOf(replies, models.length > 1),
    ...readings.flatMap(({ reply, grounded }) => unfoundedObjection(reply.answer?.verdict ?? '', grounded)).slice(0, 1),
    ...coverage.uncovered.map(({ path, reason }) => ({
      code: 'file_uncovered',
      path,
      message: `Not reviewed: ${reason}.`,
    })),
  ];
  const scope = { files: session.files, seesWholeTree: subject.tree !== undefined };
  return {
    ...judgeReview({ findings, rejected, gaps, failOn }),
    ...(replies.some(({ exit }) => exit === Exit.strayWrite) && { exit: Exit.strayWrite }),
    findings,
    previous: review.previous && (await compareWithPrevious(findings, review.previous, scope)),
    summary: await modelText([...new Set(replies.flatMap(({ answer }) => answer?.summary ?? []))].join('\n\n')),
    target: subject.description,
    coverage,
    notes: [...new Set([...subject.notes, ...replies.flatMap(({ note }) => note ?? [])])],
  };
}

async function read(session: Session, reviewer: Reviewer, part: Section[], prompt: string): Promise<Reading> {
  const { review, documents, files } = session;
  const schema = answerSchema(review.steering.security === true);
  const reply = await reviewer.ask({ prompt, schema, accepted: reviewReportSchema });
  const reported = await files.loadCited(reply.answer?.findings ?? []);
  const grounded = groundFindings(reported, files.revision, {
    reportedBy: reply.model,
    isInTarget: (path, place) => {
      const document = documents.get(path);
      return document !== undefined && isInTarget(document, place);
    },
  });
  return { part, reply, grounded };
}

async function surroundings({ files, worker }: Session, documents: Document[]): Promise<string[]> {
  const [related, paths] = await Promise.all([relatedCode(documents, files, worker.folder), files.paths()]);
  return [
    ...related,
    fileList(
      paths.filter(isAdmitted),
      documents.map(({ path }) => path),
    ),
  ];
}

function leadsIn(documents: Document[], leads: Finding[]): string[] {
  const lines = leads
    .filter(({ file }) => documents.some(({ path }) => path === file))
    .map(({ file, line, title }) => `- ${JSON.stringify(file)} line ${line}: ${title}`)
    .filter((line) => Buffer.byteLength(line) < LEADS_BYTES / LEADS_PER_PART)
    .slice(0, LEADS_PER_PART);
  const heading = 'A pattern scan points at these lines. Report one only if an attacker can reach it.';
  return lines.length > 0 ? [[heading, ...lines].join('\n')] : [];
}

async function presented({ review, documents, files }: Session, found: Finding[]): Promise<ReviewFinding[]> {
  return (await presentFindings(found, files.revision)).map((finding) => {
    const document = documents.get(finding.file);
    const models = finding.reported_by.filter((name) => name !== SCANNER);
    return {
      ...finding,
      new_line: document && finding.side === 'old' ? newLineOf(document, finding.line) : undefined,
      agreed: review.models.length > 1 && models.length > 0 ? models.length > 1 : undefined,
    };
  });
}
