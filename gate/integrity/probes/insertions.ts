import type { Statement } from '../source/tree.ts';

export interface Insertion {
  at: number;
  text: string;
}

export function inserted(text: string, insertions: Insertion[]): string {
  const sorted = insertions.toSorted((a, b) => a.at - b.at);
  const pieces = sorted.map((each, index) => text.slice(sorted[index - 1]?.at ?? 0, each.at) + each.text);
  return pieces.join('') + text.slice(sorted.at(-1)?.at ?? 0);
}

/** Where a statement starts, with its decorators or attributes. */
export function startOf({ marks, start }: Statement): number {
  return marks[0]?.start ?? start;
}
