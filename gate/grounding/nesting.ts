import { lineage, type OutlineLine, outlineOf, widthOf } from './outline.ts';
import type { SourceText } from './source-text.ts';

// A quote of real lines can still mislead, by showing them in another function or block than their own.

/** A fragment of the quote, and where it stands in the compact text. */
export interface Piece {
  fragment: SourceText;
  start: number;
  end: number;
}

/** A line of the file, with the indentation that the quote gives it. */
interface Shown {
  real: OutlineLine;
  indent: number;
  piece: Piece;
}

const MODIFIERS = String.raw`(?:(?:export|default|pub(?:\(\w+\))?|async|unsafe|const|static|public|private|protected|internal|abstract|final|override|suspend|open|data|local)\s+)*`;
const KEYWORD = new RegExp(String.raw`^${MODIFIERS}(?:defp?|fn|func?|function|sub|class|impl|trait|interface)[\s*<]`);
/** `int total(Cart cart) {`, or the first line of such a signature. */
const SIGNATURE =
  /^(?:[\w$#<>[\],.:*&?~]+\s+)*[\w$#<>:*&~]+\s?\((?:.*\)[^()=;]*\{|(?:[^()]*,)?)$|^\w[^=(]*\s\**[\w:]+\(.*\)$/;
const STATEMENT =
  /^(?:(?:if|else|elif|for|foreach|while|switch|catch|with|using|lock|synchronized|match|when|return|await|new|throw|raise|assert|yield|go|defer|select|except|case)\b|\})/;
const CLOSURE = /(?:=>|\bfunc(?:tion)?\b.*)\s*[{(]$|\bdo(?: \|.*\|)?$/;
const OWNER = new RegExp(String.raw`^${MODIFIERS}(?:class|impl|trait|interface)\b`);
/** It belongs to the definition below it. */
const ANNOTATION = /^(?:@|#\[)/;
const NESTS_BY_INDENTATION = /\.(?:pyi?|ya?ml)$/;

/**
 * Whether an ellipsis passes from within one function or class to within another, so that the two read as one.
 * It may go on where the quote shows that the first has ended, or that the next begins.
 */
export function joinsDefinitions(path: string, source: SourceText, left: Piece, right: Piece): boolean {
  const [leftLine, rightLine] = [source.lineOf(left.end - 1), source.lineOf(right.start)];
  if (leftLine === rightLine) return false;
  const outline = outlineOf(path, source);
  const near = (line: number): OutlineLine | undefined => {
    for (let at = line; at > 0 && at > line - 200; at--) if (outline.has(at)) return outline.get(at);
    return undefined;
  };
  const [from, to] = [near(leftLine), near(rightLine)];
  if (!from || !to) return false;
  const [open, entered] = [definitionsAround(from), definitionsAround(to)];
  const ended = open.filter((each) => !entered.includes(each));
  // A quote may skip ahead to a closing bracket, which ends the definitions that it leaves.
  const closes = /^(?:[)}\]]|end\b)/.test(to.text) && ended.every(({ indent }) => indent >= to.indent);
  if (ended.length === 0 || closes) return false;
  if (entered.some((each) => each !== to && !open.includes(each))) return true;
  return entered[0] !== to && !ANNOTATION.test(to.text) && !showsDedent(left.fragment, right.fragment);
}

function showsDedent(left: SourceText, right: SourceText): boolean {
  const [, ...indents] = right.gapBefore(0).split('\n');
  const lastIndents = left.text
    .split('\n')
    .slice(-2)
    .map((line) => widthOf(/^[ \t]*/.exec(line)?.[0] ?? ''));
  return indents.length > 0 && widthOf(indents.at(-1) ?? '') < Math.max(...lastIndents);
}

/** Innermost first. A callback within a function is a part of that function. */
function definitionsAround(line: OutlineLine): OutlineLine[] {
  const definitions: OutlineLine[] = [];
  let isInFunction = false;
  for (const each of lineage(line).reverse()) {
    const { text } = each;
    const isClosure = CLOSURE.test(text) && !KEYWORD.test(text);
    const isNamed: boolean =
      KEYWORD.test(text) || (!isInFunction && !isClosure && SIGNATURE.test(text) && !STATEMENT.test(text));
    if (isNamed || (isClosure && !isInFunction)) definitions.unshift(each);
    isInFunction ||= isNamed ? !OWNER.test(text) : isClosure && /^[^(]*=[^>]/.test(text);
  }
  return definitions;
}

/**
 * Whether the quote's indentation puts a line into another block than its own, where that changes its meaning.
 * `slack` is by how many columns the prefixes that were taken off may have differed.
 */
export function movesLines(path: string, source: SourceText, pieces: Piece[], slack: number): boolean {
  if (!NESTS_BY_INDENTATION.test(path)) return false;
  const starts = pieces.flatMap((piece, at) => lineStartsOf(piece, source, at === 0));
  const beforeDots = pieces.slice(0, -1).map(({ fragment }) => widthOf(/\n([ \t]*)$/.exec(fragment.text)?.[1] ?? ''));
  // A quote with no indentation at all says nothing about blocks.
  if (starts.length < 2 || [...starts.map(({ indent }) => indent), ...beforeDots].every((width) => width <= slack))
    return false;
  const outline = outlineOf(path, source);
  const shown = starts.flatMap(({ line, ...rest }): Shown[] => {
    const real = outline.get(line);
    return real ? [{ real, ...rest }] : [];
  });
  const [first, ...rest] = shown;
  if (!first || nestsAlike(shown, slack)) return false;
  // A quote that was trimmed has lost the indentation of its first line alone.
  const wasTrimmed = first.indent <= slack && first.real.line === source.lineOf(pieces[0]?.start ?? 0);
  return !(wasTrimmed && nestsAlike([{ ...first, indent: first.real.indent }, ...rest], slack));
}

/** The lines that start both in the file and in the quote. */
function lineStartsOf(piece: Piece, source: SourceText, isFirst: boolean): (Omit<Shown, 'real'> & { line: number })[] {
  const starts = [];
  for (let line = source.lineOf(piece.start); line <= source.lineOf(piece.end - 1); line++) {
    const index = source.startOfLine(line) - piece.start;
    if (index < 0 || source.startOfLine(line + 1) === source.startOfLine(line)) continue;
    const gap = piece.fragment.gapBefore(index).split('\n');
    if (gap.length > 1 || (isFirst && index === 0)) starts.push({ line, piece, indent: widthOf(gap.at(-1) ?? '') });
  }
  return starts;
}

function nestsAlike(shown: Shown[], slack: number): boolean {
  const margins = new Map(shown.toReversed().map(({ piece, indent }) => [piece, indent]));
  let above: Shown[] = [];
  return shown.every((line) => {
    // An excerpt that starts at the margin may have been moved there as a whole.
    const isMoved = (margins.get(line.piece) ?? 0) <= slack;
    const parents = lineage(line.real);
    const isAlike = above.every((other) => {
      if (isMoved && other.piece !== line.piece && !parents.includes(other.real)) return true;
      const step = line.indent - other.indent;
      return Math.sign(Math.abs(step) <= slack ? 0 : step) === Math.sign(line.real.indent - other.real.indent);
    });
    above = [...above.filter(({ real }) => real.indent < line.real.indent), line];
    return isAlike;
  });
}
