import { posix } from 'node:path';
import { roleOf } from '../roles.ts';
import { wordsOf } from './names.ts';
import { firstString, flatten, type Node, type Statement, shapeOf } from './tree.ts';

// Mocks, patches and imports that put something else in the place of what a test means to check.

const STAND_IN_IMPORT = /\.(?:skip|todo)$|\b(?:skip|todo)(?::| as )|^from [\w.]*(?:fake|stub|dummy)\w* import/;
const STAND_IN_MODULE = /^\..*(?:fake|stub|dummy|mock)[^/]*$/i;
const LOOSE_ASSERTIONS = ['assert.equal', 'assert.deepEqual'];
const TEST_FUNCTION = /^(?:expect|assert\w*|it|test|describe|pytest|unittest|require)$/;
export const MODULE_MOCK = /^(?:jest|vi|mock)\.(?:mock|doMock|module)\b/;

/** The names that a call such as `monkeypatch.setattr(calc, 'add', …)` gives a stand-in. */
export function patchedBy(nodes: Node[], shape: string): string[] {
  const stubbed = /^allow\((\w+)\)\.to receive\(:(\w+)/.exec(shape);
  if (stubbed) return [`${stubbed[1]}.${stubbed[2]}`];
  const patch = /\b(?:setattr|spyOn|stub|patch|patch\.object|mock\.method)\((?:([\w.]+(?:\(""\))?),)?""/.exec(shape);
  if (!patch) return [];
  const target = flatten(nodes).filter(({ kind }) => kind === 'string')[Number(patch[1]?.includes('""') ?? false)];
  const [owner = '', member] = `${patch[1] ?? ''}.${target?.text.slice(1, -1)}`.split('.').slice(-2);
  // A method of a class is patched for every instance, whatever its name.
  return [`${owner}.${member}`, `${member}`, ...(/^(?:[A-Z]|prototype$)/.test(owner) ? [`.${member}()`] : [])];
}

/** The names that an import takes from the tests' own files, a mocked module or an alias, rather than the real thing. */
export function importedStandIns({ nodes }: Statement, path: string, mocked: Set<string>): string[] {
  const all = flatten(nodes);
  const source = firstString(nodes) ?? '';
  const words = wordsOf(nodes).filter((word) => !/^(?:import|from|require|as)$/.test(word));
  const target = source.startsWith('.') ? posix.join(posix.dirname(path), source) : undefined;
  // Plain `assert` stands in for the strict one.
  if (/^(?:node:)?assert$/.test(source) && !words.includes('strict')) return LOOSE_ASSERTIONS;
  const isFake = STAND_IN_IMPORT.test(shapeOf(nodes)) || STAND_IN_MODULE.test(source);
  if (mocked.has(source) || isFake || (target && roleOf(target))) return words;
  if (target) return words.filter((word) => TEST_FUNCTION.test(word));
  const aliases = all.filter((_, index) => all[index - 1]?.text === 'as' && all[index - 2]?.kind === 'word');
  return wordsOf(aliases).filter((word) => TEST_FUNCTION.test(word));
}

export function mockedModules(statements: Statement[]): Set<string> {
  const mocks = statements.filter(({ nodes }) => MODULE_MOCK.test(shapeOf(nodes.slice(0, 3))));
  return new Set(mocks.flatMap(({ nodes }) => firstString(nodes) ?? []));
}
