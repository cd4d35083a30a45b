import { type Change, type Entry, Mode } from './change.ts';
import { type Git, nulTerminated } from './git.ts';

/** Reads objects named by id or as `tree:path`, in one process. A missing one gives `undefined`. */
export async function readObjects(git: Git, names: string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const { stdout } = await git.run(['cat-file', '--batch', '-z'], { input: nulTerminated(names) });
  let at = 0;
  return names.map((name) => {
    const lineEnd = stdout.indexOf(10, at);
    const size = /^[0-9a-f]{40,} [a-z]+ (\d+)$/.exec(stdout.toString('latin1', at, lineEnd))?.[1];
    if (size === undefined) {
      // git echoes a missing name, with any newlines in it.
      for (const _line of name.split('\n')) at = stdout.indexOf(10, at) + 1;
      return undefined;
    }
    at = lineEnd + Number(size) + 2;
    return stdout.subarray(lineEnd + 1, at - 1);
  });
}

export const RAW_DIFF = ['--raw', '-z', '--no-renames', '--no-abbrev'];

export function parseRawDiff(fields: string[]): Change[] {
  const entry = (mode = '', oid = ''): Entry | undefined => (Number(mode) === 0 ? undefined : { mode, oid });
  return fields.flatMap((header, at) => {
    if (at % 2) return [];
    const [beforeMode, afterMode, before, after] = header.slice(1).split(' ');
    return { path: fields[at + 1] ?? '', before: entry(beforeMode, before), after: entry(afterMode, after) };
  });
}

export async function diffTrees(git: Git, from: string, to: string): Promise<Change[]> {
  if (from === to) return [];
  return parseRawDiff(await git.fields(['diff-tree', '-r', ...RAW_DIFF, '--ignore-submodules=none', from, to]));
}

/** Every file, link and submodule of a tree. */
export async function listTree(git: Git, tree: string): Promise<({ path: string } & Entry)[]> {
  return (await git.fields(['ls-tree', '-r', '-z', tree])).map((line) => {
    const [mode = '', , oid = ''] = line.split(/[ \t]/, 3);
    return { path: line.slice(line.indexOf('\t') + 1), mode, oid };
  });
}

/** The input of `git update-index -z --index-info`. */
export function indexInfo(entries: [path: string, entry: Entry | undefined][]): string {
  return nulTerminated(entries.flatMap(([path, entry]) => (entry ? `${entry.mode} ${entry.oid}\t${path}` : [])));
}

/** Stores `tree` with `changes` made to it. Its cost follows the changes, not the size of the tree. */
export async function editTree(git: Git, tree: string, changes: Change[]): Promise<string> {
  if (changes.length === 0) return tree;
  const quote = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const script = [
    'commit refs/scratch\ncommitter agy-gate <> 0 +0000\ndata 0',
    `M 040000 ${tree} ""`,
    // Deletions go first, because a file may take the place of a folder.
    ...changes.flatMap(({ path, after }) => (after ? [] : `D ${quote(path)}`)),
    ...changes.flatMap(({ path, after }) => (after ? `M ${after.mode} ${after.oid} ${quote(path)}` : [])),
    'ls ""\n\nreset refs/scratch\n',
  ];
  // It would wait for the disk to hold a pack that it unpacks at once, into loose objects that git never waits for.
  const answer = await git.text(['-c', 'core.fsync=none', 'fast-import', '--quiet', '--force'], {
    input: script.join('\n'),
  });
  const id = /^040000 tree (\w+)/.exec(answer)?.[1];
  if (id === undefined) throw new Error(`git fast-import answered "${answer}" instead of a tree.`);
  return id;
}

export function isSubmodule(entry: Entry | undefined): boolean {
  return entry?.mode === Mode.submodule;
}
