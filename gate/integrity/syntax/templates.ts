import { around, type Syntax } from './tree.ts';

// Text with values in it, whether it was joined with `+`, formatted or written as a template.

/** Literal text, or a value. */
type Piece = string | Syntax;

const TEXT = /^(?:string|text|string_fragment|escape_sequence)$/;

/** The same node, unless it builds a text. Then it is the list of that text's pieces. */
export function asTemplate(node: Syntax): Syntax {
  const pieces = piecesOf(node);
  if (!pieces) return node;
  const kids: Syntax[] = [];
  for (const piece of pieces.filter((each) => each !== '')) {
    const last = typeof piece === 'string' && kids.at(-1)?.type === 'string' ? kids.pop() : undefined;
    kids.push(
      typeof piece === 'string' ? { ...around(node, 'string', []), token: (last?.token ?? '') + piece } : piece,
    );
  }
  return kids.length === 1 && kids[0]?.type === 'string' ? kids[0] : { ...node, type: 'pieces', kids };
}

function piecesOf(node: Syntax): Piece[] | undefined {
  const [left, operator, right] = node.kids;
  if (/^template(?:_string)?$/.test(node.type)) return node.kids.flatMap(piecesOfPart);
  if (node.type === 'strings' || (operator?.type === 'token' && operator.token === '+' && right)) {
    const operands = node.kids.filter((kid) => kid !== operator || node.type === 'strings');
    return operands.some(isText) ? operands.flatMap(opened) : undefined;
  }
  if (left?.type === 'string' && operator?.token === '%' && right)
    return formatted(left.token, /%[sd]/, right.type === 'tuple' ? right.kids : [right]);
  const [text, method] = node.type === 'call' && left?.type === 'access' ? left.kids : [];
  return text?.type === 'string' && method?.token === 'format'
    ? formatted(text.token, /\{\}/, operator?.kids ?? [])
    : undefined;
}

function isText({ type }: Syntax): boolean {
  return type === 'string' || type === 'pieces';
}

function opened(node: Syntax): Piece[] {
  return node.type === 'pieces' ? node.kids.flatMap(opened) : [node.type === 'string' ? node.token : node];
}

function piecesOfPart(part: Syntax): Piece[] {
  if (TEXT.test(part.type)) return [part.token];
  const [value, ...format] = part.kids.filter(({ type }) => type !== 'token');
  return value && format.length === 0 && !part.source.includes('=}') ? opened(value) : [part];
}

function formatted(text: string, gap: RegExp, values: Syntax[]): Piece[] | undefined {
  const parts = text.split(gap);
  if (parts.length !== values.length + 1 || parts.some((part) => /[%{}]/.test(part))) return undefined;
  return parts.flatMap((part, at) => [part, ...values.slice(at, at + 1).flatMap(opened)]);
}
