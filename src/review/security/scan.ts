import { holdsCredentials } from '../../../base/secrets/files.ts';
import { isGuessingRule } from '../../../base/secrets/index.ts';
import { type Finding, findingAt, type ReportedFinding, SourceText } from '../../../gate/grounding/index.ts';
import { type Document, linesOf, overlaps } from '../material/document.ts';
import { isTestOrDocs } from '../material/file-kinds.ts';
import { OWASP, WEAKNESSES } from './patterns.ts';

type Hit = Omit<ReportedFinding, 'file' | 'quote'> & { line: number };

export const SCANNER = 'scan';
const HITS_PER_FILE = 50;
const LINE_LIMIT = 1000;
const COMMENT = /^\s*(?:\/\/|#|\*|\/\*|--)/;

/** Secrets on the lines under review. Found without a model, which never sees them. */
export function secretFindings(document: Document): Finding[] {
  const { path, secrets, ranges } = document;
  const hits = secrets
    .filter(({ line }) => overlaps([line, line], ranges))
    .map(({ line, rule }): Hit => {
      const isGuess = isGuessingRule(rule) && !holdsCredentials(path);
      return {
        line,
        title: `Secret in the source (${rule})`,
        problem: 'Whoever can read the repository or its history can read this credential.',
        fix: 'Revoke it, and read its successor from the environment or a secret store.',
        severity: isGuess ? 'medium' : 'critical',
        confidence: isGuess ? (isTestOrDocs(path) ? 'low' : 'medium') : 'high',
        category: 'secret',
        cwe: 'CWE-798',
        owasp: OWASP.authentication,
      };
    });
  return findingsOf(document, hits);
}

/** Dangerous patterns on the lines under review. A pattern cannot see where data comes from, so these never gate. */
export function patternFindings(document: Document): Finding[] {
  const lines = linesOf(document.now ?? '');
  const hits = document.ranges.flatMap(([first, last]) =>
    lines.slice(first - 1, last).flatMap((text, at) => {
      const weakness = !COMMENT.test(text) && WEAKNESSES.findLast(({ regex }) => regex.test(text.slice(0, LINE_LIMIT)));
      if (!weakness) return [];
      const { title, severity, fix, owasp, cwe } = weakness;
      const problem = 'This matches a dangerous pattern. Whether an attacker can reach it was not established.';
      const details = { category: 'security', cwe: `CWE-${cwe}`, owasp };
      return { line: first + at, title, problem, fix, severity, confidence: 'low' as const, ...details };
    }),
  );
  return findingsOf(document, hits);
}

function findingsOf({ path, now = '' }: Document, hits: Hit[]): Finding[] {
  if (hits.length === 0) return [];
  const [source, lines] = [new SourceText(now), linesOf(now)];
  const weightiest = hits.toSorted((a, b) => Number(b.confidence === 'high') - Number(a.confidence === 'high'));
  return weightiest.slice(0, HITS_PER_FILE).map(({ line, ...hit }) => {
    const quote = (lines[line - 1] ?? '').trim().slice(0, 200);
    const place = { source, line, endLine: line, ranges: [], index: source.startOfLine(line), side: 'new' as const };
    return findingAt({ ...hit, file: path, line, quote }, path, place, { reportedBy: SCANNER });
  });
}
