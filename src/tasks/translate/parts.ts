import type { Nodes } from 'mdast';
import { parseMarkdown } from '../markdown.ts';

/** Parts joined end to end are the source again. */
export interface Part {
  text: string;
  /** Nothing in it is to be translated, so agy is not sent it. */
  verbatim: boolean;
}

/** In characters. Models start to abridge when asked for much more at once. */
const PART_LENGTH = 12_000;

export function splitIntoParts(source: string, limit = PART_LENGTH): Part[] {
  const parts: Part[] = [];
  for (const piece of piecesOf(parseMarkdown(source).children, source, 0, source.length, limit)) {
    const last = parts.at(-1);
    if (last && last.text.length + piece.text.length <= limit) {
      last.text += piece.text;
      last.verbatim &&= piece.verbatim;
    } else {
      parts.push(piece);
    }
  }
  return parts;
}

/** One piece for each block between two offsets. Only a block that is too long by itself is cut. */
function piecesOf(blocks: Nodes[], source: string, from: number, to: number, limit: number): Part[] {
  const starts = blocks.map(({ position }, index) =>
    index === 0 ? from : source.lastIndexOf('\n', position?.start.offset) + 1,
  );
  return blocks.flatMap((block, index) => {
    const [start = from, end = to] = [starts[index], starts[index + 1]];
    const text = source.slice(start, end);
    const verbatim = ['code', 'definition', 'thematicBreak'].includes(block.type);
    if (verbatim || text.length <= limit) return [{ text, verbatim }];
    if (['list', 'listItem', 'blockquote', 'footnoteDefinition', 'table'].includes(block.type) && 'children' in block) {
      if (block.children.length > 0) return piecesOf(block.children, source, start, end, limit);
    }
    return cut(text, limit).map((line) => ({ text: line, verbatim }));
  });
}

/** After a line, else a sentence, else a word, else any character. */
const BOUNDARIES = [/(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<= )/, /(?:)/u];

function cut(text: string, limit: number, [boundary, ...finer] = BOUNDARIES): string[] {
  if (text.length <= limit || !boundary) return [text];
  return text.split(boundary).flatMap((piece) => cut(piece, limit, finer));
}

/** A translation with the white space that stood around its source, which models do not keep. */
export function inPlaceOf(source: string, translation: string): string {
  const leading = source.slice(0, source.length - source.trimStart().length);
  return leading + translation.trim() + source.slice(source.trimEnd().length);
}
