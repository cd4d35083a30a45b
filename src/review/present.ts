import { redactSecrets } from '../../base/secrets/index.ts';
import type { Finding, Rejected, Revision, SourceText } from '../../gate/grounding/index.ts';
import type { ExcerptLine, ReviewFinding } from './result.ts';

const CONTEXT_LINES = 1;
const EXCERPT_LINES = 8;
const EXCERPT_WIDTH = 240;
const CVE = /\bCVE-\d{4}-\d{4,}\b(?! \(unverified\))/gi;

/** A model's own words, fit to be published: without secrets, and with each CVE marked, since models invent them. */
export async function modelText(text: string): Promise<string> {
  return (await redactSecrets(text)).replace(CVE, '$& (unverified)');
}

/** Gives each finding its excerpt, and makes its text fit to be published. */
export async function presentFindings(findings: Finding[], revision: Revision): Promise<ReviewFinding[]> {
  const redacted = new Map<SourceText, string[]>();
  const presented: ReviewFinding[] = [];
  for (const finding of findings) {
    const file = revision(finding.file);
    const source = 'reason' in file ? undefined : file[finding.side === 'old' ? 'before' : 'now'];
    if (source && !redacted.has(source)) {
      redacted.set(source, (await redactSecrets(source.text, finding.file)).split('\n'));
    }
    const excerpt = excerptOf((source && redacted.get(source)) ?? [], finding);
    presented.push({ ...(await withModelText(finding)), excerpt });
  }
  return presented;
}

const PROSE = ['title', 'problem', 'fix', 'category', 'cwe', 'owasp', 'exploitability', 'attack_scenario'] as const;

export async function withModelText<T extends Finding | Rejected>(finding: T): Promise<T> {
  const original: Partial<Finding> = finding;
  const fields: Partial<Finding> = { quote: await redactSecrets(finding.quote, finding.file) };
  for (const name of PROSE) if (original[name]) fields[name] = await modelText(original[name]);
  if (original.data_flow) fields.data_flow = await Promise.all(original.data_flow.map(modelText));
  return { ...finding, ...fields };
}

export function excerptOf(lines: string[], { line, end_line }: { line: number; end_line: number }): ExcerptLine[] {
  const first = Math.max(1, line - CONTEXT_LINES);
  const last = Math.min(end_line + CONTEXT_LINES, first + EXCERPT_LINES - 1);
  return lines
    .slice(first - 1, last)
    .map((text, at) => ({ line: first + at, text: shortened(text.trimEnd()) }))
    .filter((each) => each.text !== '' || (each.line >= line && each.line <= end_line));
}

function shortened(text: string): string {
  return text.length > EXCERPT_WIDTH ? `${text.slice(0, EXCERPT_WIDTH)}…` : text;
}
