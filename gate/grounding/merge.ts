import { byPath } from '../../base/git/change.ts';
import type { Finding } from './findings.ts';
import { SEVERITIES } from './report.ts';

/** Merges duplicates, makes ids unique and puts what matters most first. */
export function mergeFindings(findings: Finding[]): Finding[] {
  const byFile = new Map<string, Finding[]>();
  // The weightiest copy comes first and is the one kept, so merging never softens a verdict.
  for (const finding of findings.toSorted(byWeight)) {
    const kept = byFile.get(finding.file) ?? [];
    byFile.set(finding.file, kept);
    const twin = kept.find((other) => areDuplicates(other, finding));
    if (twin) twin.reported_by = [...new Set([...twin.reported_by, ...finding.reported_by])];
    else kept.push({ ...finding });
  }
  const merged = [...byFile.values()].flat().sort(byPlace);
  const seen = new Map<string, number>();
  for (const finding of merged) {
    const count = (seen.get(finding.id) ?? 0) + 1;
    seen.set(finding.id, count);
    if (count > 1) finding.id += `-${count}`;
  }
  return merged.sort(byWeight);
}

/** Reviewers word one problem differently, while one reviewer's two titles for one place are two problems. */
function areDuplicates(a: Finding, b: Finding): boolean {
  // A finding outside the target may be the graver one, so it is never merged into one inside.
  if (a.gating !== b.gating && a.confidence !== 'low' && b.confidence !== 'low') return false;
  if (a.side !== b.side || a.line > b.end_line || b.line > a.end_line) return false;
  const sameReviewer = b.reported_by.every((name) => a.reported_by.includes(name));
  if (!sameReviewer && a.category === b.category) return true;
  return (a.line === b.line || !sameReviewer) && haveSimilarTitles(a, b);
}

export function haveSimilarTitles(a: { title: string }, b: { title: string }): boolean {
  const wordsOf = (title: string): Set<string> =>
    new Set(
      title
        .toLowerCase()
        .split(/[^\p{L}\p{N}]+/u)
        .filter(Boolean),
    );
  const [ours, theirs] = [wordsOf(a.title), wordsOf(b.title)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared >= 0.7 * Math.max(ours.size, theirs.size);
}

function byWeight(a: Finding, b: Finding): number {
  const doubt = Number(a.confidence === 'low') - Number(b.confidence === 'low');
  return (
    Number(b.gating) - Number(a.gating) || doubt || SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
  );
}

function byPlace(a: Finding, b: Finding): number {
  return byPath({ path: a.file }, { path: b.file }) || a.line - b.line || byPath({ path: a.title }, { path: b.title });
}
