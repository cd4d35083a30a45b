import { posix } from 'node:path';
import type { Edit, Files } from '../files.ts';
import type { Hold } from '../request.ts';
import { marksOf, titleOf } from '../syntax/outline.ts';
import { parse } from '../syntax/parse.ts';
import { bodyOf, is, nodesOf, type Syntax, type Tag } from '../syntax/tree.ts';

// Cargo builds a Rust file only if it is the root of a crate, or a chain of `mod` declarations leads to it.

const CRATE_ROOT = /(?<=^|\/)(?:src\/(?:lib|main)|(?:src\/bin|tests)\/[^/]+?(?:\/main)?)\.rs$/;

/** The new Rust files that nothing builds. */
export async function orphansAmong(edits: Edit[], files: Files): Promise<Set<string>> {
  const sources = edits.filter(({ path }) => path.endsWith('.rs'));
  const orphans = new Set(sources.flatMap(({ path, before }) => (before === undefined ? path : [])));
  if (orphans.size === 0) return orphans;
  const gone = new Set(sources.flatMap(({ path, after }) => (after === undefined ? moduleOf(path) : [])));
  for (const path of orphans) {
    const crate = CRATE_ROOT.test(path) && posix.join(path.replace(CRATE_ROOT, ''), '.').replace(/\/$/, '');
    const isRoot = crate === '.' || (crate && (await files.namesIn(crate)).includes('Cargo.toml'));
    // `a.rs` may become `a/mod.rs` with no change to its parent.
    if (isRoot || gone.has(moduleOf(path))) orphans.delete(path);
  }
  const built = sources.filter(({ path }) => !orphans.has(path));
  for (const { path, after } of built) {
    const declared = await declaredIn(path, after);
    built.push(...sources.filter((each) => declared.includes(moduleOf(each.path)) && orphans.delete(each.path)));
  }
  return orphans;
}

/** Holds the loss of a `mod` declaration whose file stays behind with its tests. */
export async function droppedModuleHolds(edits: Edit[], files: Files): Promise<Hold[]> {
  const sources = edits.filter(({ path }) => path.endsWith('.rs'));
  const outline = (text = ''): string => text.match(/^.*(?:\bmod |#\[(?:cfg|path)|\/\*|\*\/).*/gm)?.join() ?? '';
  if (sources.every(({ before, after }) => before === undefined || outline(before) === outline(after))) return [];
  const declared = async (side: 'before' | 'after'): Promise<string[]> =>
    (await Promise.all(sources.map((edit) => declaredIn(edit.path, edit[side], ['skip', 'skip.maybe'])))).flat();
  const kept = await declared('after');
  const dropped = (await declared('before')).filter((module) => !kept.includes(module));
  const message = 'No `mod` declaration is sure to build this file any more, so its tests may not run.';
  const holds: Hold[] = [];
  for (const path of await files.kept(dropped.flatMap((module) => [`${module}.rs`, `${module}/mod.rs`]))) {
    const text = sources.find((each) => each.path === path)?.after ?? (await files.atBase(path));
    if (/#\[(?:[\w:]*|cfg\()test\b/.test(text ?? '')) holds.push({ code: 'test_disabled', path, message });
  }
  return holds;
}

function moduleOf(path: string): string {
  return path.replace(/(?:\/mod)?\.rs$/, '');
}

/** The modules that a file declares, as paths without an ending. */
async function declaredIn(path: string, text = '', unless: Tag[] = ['skip']): Promise<string[]> {
  const within = (items: Syntax[], folder: string, home: string): string[] =>
    items.flatMap((item) => {
      const marks = marksOf(item);
      if (marks.some((mark) => is(mark, ...unless))) return [];
      const inner = `${folder}/${titleOf(item)}`;
      if (is(item, 'suite')) return within(bodyOf(item)?.kids ?? [], inner, inner);
      const moved = marks.flatMap(({ source }) => /^#\[path ?= ?"(.*)"/.exec(source)?.[1] ?? []);
      if (moved[0]) return moduleOf(posix.join(home, moved[0]));
      // Macros such as `cfg_if!` hold declarations too, as bare tokens.
      const tokens = /^(?:module|macro_invocation)$/.test(item.type) ? nodesOf(item).map(({ token }) => token) : [];
      return tokens.filter((_, index) => tokens[index - 1] === 'mod').map((name) => posix.join(folder, name));
    });
  const home = posix.dirname(path);
  const isRoot =
    /(?:^|\/)(?:lib|main)\.rs$/.test(path) || (CRATE_ROOT.test(path) && !/(?:^|\/)src\/(?!bin\/)/.test(path));
  return within((await parse(path, text))?.root.kids ?? [], isRoot ? home : moduleOf(path), home);
}
