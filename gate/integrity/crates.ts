import { posix } from 'node:path';
import type { Reason } from '../../base/outcome.ts';
import type { Edit } from './contents.ts';
import type { Layout } from './layout.ts';
import { parse, withinLimits } from './source/parse.ts';
import { SYNTAX } from './source/syntax.ts';
import { childrenOf, firstString, markedShape, type Statement, shortShape } from './source/tree.ts';

// Cargo builds a Rust file only if it is the root of a crate, or a chain of `mod` declarations leads to it.

const CRATE_ROOT = /(?<=^|\/)(?:src\/(?:lib|main)|(?:src\/bin|tests)\/[^/]+?(?:\/main)?)\.rs$/;
const MODULE = /^(?:pub(?:\([^)]*\))? ?)?mod (?:r#)?(\w+)(\{\})?$/;
const NEVER_IN_TESTS = /#\[cfg\((?:not\(test\)|false|(?:all\(test,)?any\(\))/;

/** The new Rust files that nothing builds. */
export async function orphansAmong(edits: Edit[], layout: Layout): Promise<Set<string>> {
  const sources = edits.filter(({ path }) => path.endsWith('.rs'));
  const orphans = new Set(sources.flatMap(({ path, before }) => (before === undefined ? path : [])));
  if (orphans.size === 0) return orphans;
  const gone = new Set(sources.flatMap(({ path, after }) => (after === undefined ? moduleOf(path) : [])));
  for (const path of orphans) {
    const crate = CRATE_ROOT.test(path) && posix.join(path.replace(CRATE_ROOT, ''), '.').replace(/\/$/, '');
    const isRoot = crate === '.' || (crate && (await layout.namesIn(crate)).includes('Cargo.toml'));
    // `a.rs` may become `a/mod.rs` with no change to its parent.
    if (isRoot || gone.has(moduleOf(path))) orphans.delete(path);
  }
  const built = sources.filter(({ path }) => !orphans.has(path));
  for (const { path, after } of built) {
    const declared = declaredIn(path, after);
    const adopted = sources.filter((each) => orphans.has(each.path) && declared.includes(moduleOf(each.path)));
    for (const each of adopted) orphans.delete(each.path);
    built.push(...adopted);
  }
  return orphans;
}

/** Holds the loss of a `mod` declaration whose file stays behind with its tests. */
export async function droppedModuleHolds(edits: Edit[], layout: Layout): Promise<Reason[]> {
  const sources = edits.filter(({ path }) => path.endsWith('.rs'));
  const outline = (text = ''): string => text.match(/^.*(?:\bmod |#\[(?:cfg|path)|\/\*|\*\/).*/gm)?.join() ?? '';
  if (sources.every(({ before, after }) => before === undefined || outline(before) === outline(after))) return [];
  const declared = new Set(sources.flatMap(({ path, after }) => declaredIn(path, after)));
  const dropped = sources.flatMap(({ path, before }) => declaredIn(path, before)).filter((each) => !declared.has(each));
  const left = await layout.kept(dropped.flatMap((module) => [`${module}.rs`, `${module}/mod.rs`]));
  const texts = await layout.baseTexts(left);
  const message = 'No `mod` declaration builds this file any more, so its tests do not run.';
  return left
    .filter((path, index) =>
      /#\[[\w:]*test\b/.test(sources.find((each) => each.path === path)?.after ?? texts[index] ?? ''),
    )
    .map((path) => ({ code: 'test_disabled', path, message }));
}

function moduleOf(path: string): string {
  return path.replace(/(?:\/mod)?\.rs$/, '');
}

/** The modules that a file declares, as paths without an ending. */
function declaredIn(path: string, text = ''): string[] {
  const within = (statements: Statement[], folder: string, home: string): string[] =>
    statements.flatMap((statement) => {
      if (NEVER_IN_TESTS.test(markedShape(statement))) return [];
      const [, name, isInline] = MODULE.exec(shortShape(statement)) ?? [];
      // Macros such as `cfg_if!` hold declarations too.
      if (!name) return within(childrenOf(statement), folder, home);
      if (isInline) return within(childrenOf(statement), `${folder}/${name}`, `${folder}/${name}`);
      const moved = statement.marks.find((mark) => shortShape(mark).startsWith('#[path='));
      const file = firstString(moved?.nodes ?? []);
      return file ? moduleOf(posix.join(home, file)) : posix.join(folder, name);
    });
  const home = posix.dirname(path);
  const isRoot =
    /(?:^|\/)(?:lib|main)\.rs$/.test(path) || (CRATE_ROOT.test(path) && !/(?:^|\/)src\/(?!bin\/)/.test(path));
  return withinLimits(() => within(parse(text, SYNTAX.rust), isRoot ? home : moduleOf(path), home)) ?? [];
}
