import { fenced } from '../../render/markdown.ts';
import type { Unreviewed } from '../result.ts';
import type { Document } from './document.ts';
import { listingOf } from './listing.ts';

/** A file's listing, or a piece of a long one, as it stands in a prompt. */
export interface Section {
  document: Document;
  text: string;
}

export interface Split {
  /** Each fits in one prompt. */
  parts: Section[][];
  uncovered: Unreviewed[];
}

const KINDS = { created: 'new file', modified: 'changed', deleted: 'deleted', whole: 'as it stands' };
/** For a section's heading and fence. */
const FRAME_BYTES = 10_000;
/** A piece repeats the end of the one before, so that no defect falls in the cut. */
const OVERLAP_LINES = 10;
/** Past this, a reviewer's attention and its list of reviewed files both suffer. */
const FILES_PER_PART = 150;

/** Packs documents, in order, into at most `limit` parts of `budget` bytes. What does not fit is named. */
export function splitIntoParts(documents: Document[], budget: number, limit: number): Split {
  const split: Split = { parts: [], uncovered: [] };
  let room = 0;
  for (const document of documents) {
    const listing = listingOf(document);
    const fitting = listing.filter((line) => sizeOf(line) <= budget - FRAME_BYTES);
    let reason = fitting.length < listing.length ? 'it has a line that is too long for one prompt' : undefined;
    for (const text of reason && fitting.length === 0 ? [] : sectionsOf(document, fitting, budget - FRAME_BYTES)) {
      if (sizeOf(text) > room || split.parts.at(-1)?.length === FILES_PER_PART) {
        if (split.parts.length === limit) {
          reason = `the review needs more than ${limit} prompts; raise --max-parts or narrow it with --paths`;
          break;
        }
        split.parts.push([]);
        room = budget;
      }
      split.parts.at(-1)?.push({ document, text });
      room -= sizeOf(text);
    }
    if (reason) split.uncovered.push({ path: document.path, reason });
  }
  return split;
}

function sectionsOf({ path, kind, renamedFrom, language }: Document, listing: string[], budget: number): string[] {
  const pieces = piecesOf(listing, budget);
  return pieces.map((lines, at) => {
    const facts = [
      KINDS[kind],
      renamedFrom !== undefined && `renamed from ${JSON.stringify(renamedFrom)}`,
      language !== undefined && `language ${JSON.stringify(language)}`,
      listing.length === 0 && 'no lines to show',
      pieces.length > 1 && `piece ${at + 1} of ${pieces.length}`,
    ];
    return `File ${JSON.stringify(path)} (${facts.filter(Boolean).join('; ')})\n${fenced(lines.join('\n'))}`;
  });
}

function piecesOf(listing: string[], budget: number): string[][] {
  const pieces: string[][] = [];
  let [piece, size]: [string[], number] = [[], 0];
  for (const line of listing) {
    if (size + sizeOf(line) > budget) {
      pieces.push(piece);
      const overlap = piece.slice(-OVERLAP_LINES);
      piece = sizeOf(overlap.join('\n')) + sizeOf(line) < budget / 10 ? overlap : [];
      size = sizeOf(piece.join('\n'));
    }
    piece.push(line);
    size += sizeOf(line);
  }
  return [...pieces, piece];
}

/** With the line ends that join it to the next. */
function sizeOf(text: string): number {
  return Buffer.byteLength(text) + 2;
}
