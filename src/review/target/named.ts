import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { usageError } from '../../../base/outcome.ts';
import { findSecrets, redactSecrets } from '../../../base/secrets/index.ts';
import { type LineRange, workingFiles } from '../../../gate/grounding/index.ts';
import { plural } from '../../render/text.ts';
import { linesOf } from '../material/document.ts';
import type { TargetFile } from './subject.ts';

const HINTS: Record<string, string> = {
  outside_repository: ' To review it anyway, pipe it to --stdin.',
  not_a_file: ' For a folder, use --paths.',
};

/** Text that the user named, with the lines that are under review: by default, all. */
export async function namedText(
  path: string,
  raw: string,
  ranges?: LineRange[],
  language?: string,
): Promise<TargetFile> {
  const [text, secrets] = [await redactSecrets(raw, path), await findSecrets(raw, path)];
  return { path, kind: 'whole', named: { text, secrets, ranges: ranges ?? [[1, linesOf(raw).length]], language } };
}

/** The files that `PATH`, `PATH:LINE` and `PATH:A-B` name, seen from `folder`. */
export async function namedFiles(root: string, folder: string, specs: string[]): Promise<TargetFile[]> {
  const read = workingFiles(root);
  const files = new Map<string, { text: string; ranges: LineRange[] }>();
  for (const spec of specs) {
    const isLiteral = existsSync(resolve(folder, spec));
    const [, name = spec, first, last = first] = (!isLiteral && /^(.+):L?(\d+)(?:-L?(\d+))?$/s.exec(spec)) || [];
    const file = read(resolve(folder, name));
    if ('reason' in file) {
      throw usageError(file.reason, `Cannot review ${name}. ${file.message}${HINTS[file.reason] ?? ''}`);
    }
    const entry = files.get(file.path) ?? { text: file.now?.text ?? '', ranges: [] };
    const count = linesOf(entry.text).length;
    entry.ranges.push(first === undefined ? [1, count] : rangeWithin(spec, [Number(first), Number(last)], count));
    files.set(file.path, entry);
  }
  return Promise.all([...files].map(([path, { text, ranges }]) => namedText(path, text, ranges)));
}

function rangeWithin(spec: string, [first, last]: LineRange, count: number): LineRange {
  if (first >= 1 && first <= last && first <= count) return [first, Math.min(last, count)];
  throw usageError('bad_range', `Cannot review ${spec}: give FIRST-LAST within the file's ${plural(count, 'line')}.`);
}
