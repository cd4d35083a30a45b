import { posix } from 'node:path';
import { GO_WITH_OWN_VARIABLES } from '../config/manifests.ts';
import type { Edit, Files } from '../files.ts';
import { gained } from '../lists.ts';
import { listed } from '../messages.ts';
import type { Hold } from '../request.ts';
import { parse } from '../syntax/parse.ts';
import { boundIn, has, is, namesIn, nodesOf, type Syntax, tagged } from '../syntax/tree.ts';

// A check that runs after its loop sees only the last row, if all rounds share one variable. Trees do not show which do.

const VAR_IN_LOOP = /\bfor\b[\s\S]*\bvar\b/;
const PARALLEL = /\b\w+\.Parallel\(\)/;

interface SharedRow {
  name: string;
  loop: Syntax;
}

export async function sharedRowHolds(edits: Edit[], files: Files): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const { path, before = '', after = '' } of edits) {
    const isGo = path.endsWith('.go');
    const mayShare = isGo
      ? PARALLEL.test(after) && (await isOlderGo(path, files))
      : /\.[cm]?[jt]sx?$/.test(path) && VAR_IN_LOOP.test(after);
    if (!mayShare) continue;
    const rowsIn = async (text: string): Promise<SharedRow[]> => {
      const tree = await parse(path, text);
      const loops = tree ? nodesOf(tree.root).filter((node) => is(node, 'loop') && node.type !== 'call') : [];
      return loops.flatMap((loop) => sharedIn(loop, isGo).map((name) => ({ name, loop })));
    };
    const [old, now] = [await rowsIn(before), await rowsIn(after)];
    // A variable that is only renamed was shared before.
    for (const { name, loop } of now.length > old.length ? gained(old, now, (row) => row.name) : [])
      holds.push({
        code: 'test_disabled',
        path,
        message: `Checks that run after this loop all see the last value of ${name}:\n${listed(loop.source.split('\n', 3), '+ ')}`,
      });
  }
  return holds;
}

/** The variables that the loop's rounds share, and that a late check reads. */
function sharedIn(loop: Syntax, isGo: boolean): string[] {
  const own = nodesOf(loop, ({ type }) => type === 'lambda');
  const runsLate = (lambda: Syntax): boolean =>
    isGo
      ? PARALLEL.test(lambda.source)
      : own.some((call) => is(call, 'test') && nodesOf(call).includes(lambda)) && has(lambda, 'assertion');
  const late = own.filter((node) => node.type === 'lambda' && runsLate(node));
  const isVar = (node: Syntax): boolean =>
    loop.source
      .slice(0, node.start - loop.start)
      .match(/\b(?:var|let|const)\b/g)
      ?.at(-1) === 'var';
  const head = loop.kids.filter(({ type }) => type !== 'block');
  const shared = isGo
    ? head
        .flatMap(boundIn)
        .filter((name) => !new RegExp(`\\b${name}\\b[\\w, ]* := [\\w, ]*\\b${name}\\b`).test(loop.source))
    : own.filter((node) => is(node, 'binds') && isVar(node)).flatMap(namesIn);
  const reads = (lambda: Syntax, name: string): boolean =>
    namesIn(lambda).includes(name) && !tagged(lambda, 'binds').flatMap(namesIn).includes(name);
  return [...new Set(shared)].filter((name) => name !== '_' && late.some((lambda) => reads(lambda, name)));
}

/** By the candidate's nearest go.mod. */
async function isOlderGo(path: string, files: Files): Promise<boolean> {
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    const manifest = posix.join(folder, 'go.mod');
    const change = files.changes.find((each) => each.path === manifest);
    const text = change ? (await files.edit(change)).after : await files.atBase(manifest);
    if (text !== undefined) return text.search(GO_WITH_OWN_VARIABLES) < 0;
    if (folder === '.') return false;
  }
}
