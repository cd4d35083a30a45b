import { mentionsIn, rewrite, type Syntax } from '../syntax/tree.ts';

/**
 * Go code without the columns that its tables of cases have gained. The rows' type is written in the table itself, so
 * only the test can read a new column, and what it does with it is judged as an addition.
 */
export function withoutNewColumns(tree: Syntax, isNew: (name: string) => boolean): Syntax {
  const narrowed = (node: Syntax): Syntax | undefined => {
    const [type, rows] = node.type === 'composite_literal' ? node.kids : [];
    const fields = type?.kids.at(-1)?.kids.find((kid) => kid.type === 'fields');
    if (!fields || !rows?.tags.has('table')) return undefined;
    const columns = fields.kids.flatMap(({ kids }) =>
      kids.filter((kid) => kid.type === 'member').map(({ token }) => token),
    );
    const isKept = (cell: Syntax, at: number): boolean =>
      !isNew((cell.type === 'pair' ? cell.kids[0]?.token : columns[at]) ?? '');
    const kept = (row: Syntax): Syntax =>
      row.type === 'pair'
        ? { ...row, kids: row.kids.map((kid, at) => (at === 1 ? kept(kid) : kid)) }
        : { ...row, kids: row.kids.filter(isKept) };
    const isNewField = (each: Syntax): boolean => fields.kids.includes(each) && isNew(mentionsIn(each)[0] ?? '');
    return rewrite(node, (each) =>
      each === rows ? { ...rows, kids: rows.kids.map(kept) } : isNewField(each) ? [] : undefined,
    );
  };
  return rewrite(tree, narrowed);
}
