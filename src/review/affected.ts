import type { Finding, LineRange } from '../../gate/grounding/index.ts';
import { type Document, linesOf, overlaps } from './material/document.ts';
import type { ReviewedFiles } from './material/reviewed-files.ts';
import { NAME, touchedBy } from './material/touched.ts';

/** A change breaks more than its own lines. So a finding also counts in a changed function, or on a use of what changed. */
export async function countAffected(
  findings: Finding[],
  documents: Document[],
  files: ReviewedFiles,
): Promise<Finding[]> {
  const isOutside = ({ in_target, confidence }: Finding): boolean => !in_target && confidence !== 'low';
  if (!findings.some(isOutside)) return findings;
  const names = new Set<string>();
  const scopes = new Map<string, LineRange[]>();
  for (const document of documents.filter(({ kind }) => kind !== 'whole')) {
    const touched = await touchedBy(document);
    for (const name of touched.names) names.add(name);
    scopes.set(document.path, touched.scope);
  }
  const isAffected = ({ file, side, line, end_line, quote }: Finding): boolean => {
    if (side === 'old') return false;
    const code = `${linesOf(files.find(file)?.now ?? '')[line - 1]}\n${quote}`;
    return (
      overlaps([line, end_line], scopes.get(file) ?? []) || (code.match(NAME) ?? []).some((name) => names.has(name))
    );
  };
  return findings.map((finding) =>
    isOutside(finding) && isAffected(finding) ? { ...finding, gating: true } : finding,
  );
}
