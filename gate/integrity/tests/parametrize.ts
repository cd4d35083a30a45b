import { is, rewrite, type Syntax } from '../syntax/tree.ts';

const isSequence = ({ type }: Syntax): boolean => type === 'list' || type === 'tuple';

/** pytest takes names as a string or a sequence, and rows as lists or tuples. This spells them one way. */
export function withPlainCases(tree: Syntax): Syntax {
  return rewrite(tree, (node) => {
    const [pattern, rows, ...options] = node.type === 'arguments' ? node.kids : [];
    if (!pattern || !rows || !is(pattern, 'pattern')) return undefined;
    const given = isSequence(pattern) ? pattern.kids : [pattern];
    if (given.some(({ type }) => type !== 'string')) return undefined;
    const names = given.flatMap(({ token }) => token.match(/\w+/g) ?? []);
    // Of one name, only a sequence wants its values wrapped.
    const isBare = names.length === 1 && !isSequence(pattern);
    const plainRow = (row: Syntax): Syntax =>
      isBare || isSequence(row) ? { ...row, type: 'tuple', token: '', kids: isBare ? [row] : row.kids } : row;
    return {
      ...node,
      kids: [
        { ...pattern, type: 'string', token: names.join(), kids: [] },
        isSequence(rows) ? { ...rows, type: 'list', kids: rows.kids.map(plainRow) } : rows,
        ...options,
      ],
    };
  });
}
