import { posix } from 'node:path';
import { nameOf } from '../syntax/outline.ts';
import { rewrite, type Syntax } from '../syntax/tree.ts';
import type { Import } from './imports.ts';
import type { TestFile } from './test-file.ts';

const QUALIFIED = /^\w+(?:(?:\.|::)\w+)+$/;

/** Code of `file` with `a.b.C` written as `C`, wherever `other` imports that very thing under its own name. */
export function withoutQualifiers(tree: Syntax, file: TestFile, other: TestFile): Syntax {
  const isSoleMeaning = ({ name, original }: Import): boolean =>
    name === original &&
    other.imports.filter((each) => each.name === name).length === 1 &&
    !other.shared.some(({ node }) => nameOf(node) === name);
  const imported = new Map(other.imports.filter(isSoleMeaning).map((each) => [pathOf(each), each.name]));
  return rewrite(tree, (node) => {
    if (node.kids.length < 2 || !QUALIFIED.test(node.source)) return undefined;
    const [head = '', ...rest] = node.source.split(/\.|::/);
    const module = file.imports.findLast(({ name }) => name === head);
    const token = imported.get(posix.join(module ? pathOf(module) : head, ...rest));
    return token === undefined ? undefined : { ...node, type: 'name', token, kids: [] };
  });
}

function pathOf({ origin, original }: Import): string {
  return posix.join(origin, original);
}
