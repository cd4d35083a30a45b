import { grammarOf, type Node, readSyntax } from '../../base/syntax.ts';

/** The numbers of the lines that a diff takes out at one place, and of those that it puts there. */
export interface Hunk {
  removed: number[];
  added: number[];
  /** The line of the new text at which it begins. */
  at: number;
}

const TEXT = /string|template|regex|char|rune/;

/** The lines that the hunks add, without those that a formatter could have made. */
export async function beyondLayout(path: string, before: string, after: string, hunks: Hunk[]): Promise<number[]> {
  const added = hunks.flatMap((hunk) => hunk.added);
  const keptBetween = (old: string[], now: string[]): number[] => hunks.flatMap((hunk) => keptIn(hunk, old, now));
  // This spares most changes the parsing.
  const suspects = new Set(keptBetween(squeezedLines(before), squeezedLines(after)));
  const grammar = grammarOf(path);
  if (!grammar || suspects.size === 0) return added;
  const [old, now] = [await readSyntax(grammar, before, tokenLines), await readSyntax(grammar, after, tokenLines)];
  const kept = new Set(old && now && keptBetween(old, now));
  return added.filter((line) => !(suspects.has(line) && kept.has(line)));
}

/** All of its lines if they say what the old ones did, and otherwise each that follows in the old order. */
function keptIn({ removed, added }: Hunk, old: string[], now: string[]): number[] {
  const were = removed.map((line) => old[line - 1] ?? '');
  if (were.join('') === added.map((line) => now[line - 1] ?? '').join('')) return added;
  let from = 0;
  return added.filter((line) => {
    const found = now[line - 1] ? were.indexOf(now[line - 1] ?? '', from) : -1;
    from = Math.max(from, found + 1);
    return found >= 0;
  });
}

const squeezedLines = (text: string): string[] => text.split('\n').map((line) => line.replace(/[\s,]/g, ''));

/** Each line's tokens with their places in the tree, which is how a line break or an indentation shows its meaning. */
function tokenLines(root: Node): string[] {
  const lines: string[] = [];
  const visit = (node: Node, place: string): void => {
    if (node.childCount > 0 && !TEXT.test(node.type)) {
      for (const child of node.children) if (child) visit(child, `${place} ${node.type}`);
    } else if (!isSpareComma(node)) {
      for (let row = node.startPosition.row; row <= node.endPosition.row; row++)
        lines[row] = `${lines[row] ?? ''}${place}\0${node.text}\0`;
    }
  };
  visit(root, '');
  return lines;
}

/** In Python, `a[1,]` is not `a[1]`. */
function isSpareComma(node: Node): boolean {
  return node.type === ',' && /^[)\]}>]$/.test(node.nextSibling?.type ?? '') && node.parent?.type !== 'subscript';
}
