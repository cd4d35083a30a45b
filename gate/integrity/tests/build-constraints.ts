import { is, type Syntax } from '../syntax/tree.ts';

const OLD_FORM = /^\/\/ ?\+build /;

/** A Go file with its build constraint in the newer form alone, as gofmt derives that from the older one. */
export function withOneConstraint(root: Syntax): Syntax {
  const older = root.kids.filter((node) => is(node, 'skip.maybe') && OLD_FORM.test(node.source));
  const [first] = older;
  if (!first) return root;
  const others = root.kids.filter((node) => !older.includes(node));
  if (others.some(({ source }) => source.startsWith('//go:build '))) return { ...root, kids: others };
  const source = `//go:build ${expressionOf(older.map((node) => node.source.replace(OLD_FORM, '').trim()))}`;
  return { ...root, kids: [{ ...first, token: source, source }, ...others] };
}

/** Every line must hold. Within one, a space means "or" and a comma "and". */
function expressionOf(lines: string[]): string {
  const clauses = lines.map((line) => {
    const options = line.split(/\s+/).map((option) => option.replaceAll(',', ' && '));
    if (options.length === 1) return options.join('');
    const either = options.map((option) => (option.includes('&&') ? `(${option})` : option)).join(' || ');
    return lines.length > 1 ? `(${either})` : either;
  });
  return clauses.join(' && ');
}
