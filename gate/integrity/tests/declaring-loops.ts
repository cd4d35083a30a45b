import { isUnit } from '../syntax/outline.ts';
import { around, bodyOf, headOf, is, nodesOf, partOf, rewrite, type Syntax } from '../syntax/tree.ts';

const FOR_OF = /^for\s*\((?:const|let)\b[^;]*?\sof\s/;

/** Gives `forEach` and `for…of` one form, where they declare tests and so mean the same. */
export function withPlainDeclaringLoops(root: Syntax): Syntax {
  return rewrite(root, (node) => {
    const plain = is(node, 'loop') ? plainLoop(node) : undefined;
    return plain && withPlainDeclaringLoops(plain);
  });
}

function plainLoop(loop: Syntax): Syntax | undefined {
  const [rows, body] = [partOf(loop, 'rows'), bodyOf(loop)];
  if (!rows || !body) return undefined;
  const steps = nodesOf(body, (node) => isUnit(node) || node.type === 'lambda');
  // `return` ends one round of the one, and all of the other.
  if (!steps.some(isUnit) || steps.some((step) => is(step, 'leave') || step.type === 'await')) return undefined;
  const head = loop.source.slice(0, body.start - loop.start);
  const patterns = loop.type === 'call' ? parametersOf(loop, head) : FOR_OF.test(head) && partOf(loop, 'pattern');
  return patterns ? around(loop, 'each', [rows, patterns, body].flat(), 'loop') : undefined;
}

function parametersOf(call: Syntax, head: string): Syntax[] | undefined {
  const callback = call.kids.at(-1)?.kids.at(-1);
  if (!callback || !/\.forEach\(\s*(?!async\b|function\s*\*)[^.]*$/.test(head)) return undefined;
  return headOf(callback).find(({ type }) => type === 'parameters')?.kids;
}
