import { testCodeOf } from '../inline-tests.ts';
import { hasInlineTests, roleOf } from '../roles.ts';
import type { Idiom } from '../syntax/idioms.ts';
import { type Outline, outlineOf, runningIn } from '../syntax/outline.ts';
import { around, is, mentionsIn, rewrite, type Syntax } from '../syntax/tree.ts';
import { withOneConstraint } from './build-constraints.ts';
import { withPlainDeclaringLoops } from './declaring-loops.ts';
import { type Import, importsOf } from './imports.ts';
import { withTables } from './tables.ts';

/** One version of a file that holds tests or helps them. */
export interface TestFile extends Outline {
  path: string;
  imports: Import[];
  /** Every name and member that its code mentions, apart from its imports. */
  words: Set<string>;
  /** It checks as it is loaded, and so is one test. */
  isScript: boolean;
  idioms: Idiom[];
}

export function testFileOf(path: string, tree: Syntax, idioms: Idiom[]): TestFile {
  const code = hasInlineTests(path) ? testCodeOf(tree) : withOneConstraint(tree);
  const isImport = (node: Syntax): boolean => is(node, 'import');
  const root = withPlainDeclaringLoops(withTables(rewrite(code, (node) => (isImport(node) ? [] : undefined))));
  const outline = outlineOf(root);
  const words = new Set(mentionsIn(root));
  const checks = outline.shared.some(({ node }) => runningIn(node).some((each) => is(each, 'assertion')));
  const isScript = outline.tests.length === 0 && checks && roleOf(path) === 'test';
  const file = { ...outline, path, imports: importsOf(code, path), words, isScript, idioms };
  if (!isScript) return file;
  const node = around(outline.root, 'script', [outline.root]);
  return { ...file, shared: [], tests: [{ node, title: 'the script', suites: [], guards: [] }] };
}
