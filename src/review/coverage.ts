import type { Grounded, ReviewReport } from '../../gate/grounding/index.ts';
import type { Material } from './material/load.ts';
import type { Section } from './material/parts.ts';
import type { ReviewedFiles } from './material/reviewed-files.ts';
import type { Coverage, Unreviewed } from './result.ts';
import type { Reply } from './reviewer.ts';

/** One model's reply to one part. */
export interface Reading {
  part: Section[];
  reply: Reply<ReviewReport>;
  grounded: Grounded;
}

/** A file is covered when all of it was sent, and every model that got a piece of it says that it reviewed it. */
export function coverageOf(
  material: Material,
  unsent: Unreviewed[],
  readings: Reading[],
  files: ReviewedFiles,
): Coverage {
  const uncovered = new Map([...material.uncovered, ...unsent].map(({ path, reason }) => [path, reason]));
  for (const { part, reply, grounded } of readings) {
    const names = [...(reply.answer?.files_reviewed ?? []), ...grounded.findings.map(({ file }) => file)];
    const reviewed = new Set(names.map((name) => files.find(name)?.path));
    const reason = reply.answer ? `${reply.model} did not report having read it` : `${reply.model} gave no review`;
    for (const { document } of part) {
      const needsReading = document.kind === 'whole' ? document.now !== '' : document.hunks.length > 0;
      const isMissed = reply.answer ? needsReading && !reviewed.has(document.path) : true;
      if (isMissed && !uncovered.has(document.path)) uncovered.set(document.path, reason);
    }
  }
  // A file that has become a link is read as a deletion, and the link is skipped.
  const skipped = new Set(material.skipped.map(({ path }) => path));
  return {
    reviewed: material.documents.map(({ path }) => path).filter((path) => !uncovered.has(path) && !skipped.has(path)),
    uncovered: [...uncovered].map(([path, reason]) => ({ path, reason })),
    skipped: material.skipped.filter(({ path }) => !uncovered.has(path)),
  };
}
