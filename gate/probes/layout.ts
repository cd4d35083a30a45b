import { grammarOf, type Node, readSyntax } from '../../base/syntax.ts';

/** The numbers of the lines that a diff takes out at one place, and of those that it puts there. */
export interface Hunk {
  removed: number[];
  added: number[];
}

const TEXT = /string|template|regex|char|rune/;

/** Leaves out the hunks that a formatter could have made. */
export async function beyondLayout(path: string, before: string, after: string, hunks: Hunk[]): Promise<Hunk[]> {
  const alike = (among: Hunk[], old: string[], now: string[]): Hunk[] =>
    among.filter(({ removed, added }) => joined(old, removed) === joined(now, added));
  // This spares most changes the parsing.
  const suspects = alike(hunks, squeezedLines(before), squeezedLines(after));
  const grammar = grammarOf(path);
  if (!grammar || suspects.length === 0) return hunks;
  const [old, now] = [await readSyntax(grammar, before, tokenLines), await readSyntax(grammar, after, tokenLines)];
  const reformatted = new Set(old && now && alike(suspects, old, now));
  return hunks.filter((hunk) => !reformatted.has(hunk));
}

const joined = (lines: string[], numbers: number[]): string => numbers.map((line) => lines[line - 1] ?? '').join('');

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
