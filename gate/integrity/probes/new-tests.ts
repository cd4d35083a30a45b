import { GO_CONSTRAINED } from '../conventions.ts';
import { groupBy } from '../lists.ts';
import { isTestData, roleOf } from '../roles.ts';
import { type Header, headerOf } from '../source/headers.ts';
import { type Language, languageOf } from '../source/languages.ts';
import { definedBy } from '../source/names.ts';
import { parse, withinLimits } from '../source/parse.ts';
import { Stops } from '../source/stops.ts';
import { inlineTests } from '../source/test-file.ts';
import { blocksOf, childrenOf, deepKeyOf, descend, markedShape, type Statement, shortShape } from '../source/tree.ts';
import type { Insertion } from './insertions.ts';
import { exitsOf, trapFor } from './traps.ts';

/** Whether a test's own code says that it runs: `maybe` under a condition, such as a platform. */
type Runs = 'yes' | 'maybe' | 'no';

/** A test that the candidate adds or edits. */
export interface NewTest {
  id: number;
  path: string;
  name: string;
  runs: Runs;
  /** The base has a test of this name. */
  edited: boolean;
  /** Makes it fail. There is none if its body is empty or ends in a skip. */
  trap: Insertion | undefined;
}

interface Found {
  name: string;
  at: Statement;
  runs: Runs;
  exits: Statement[];
}

const CONSTANT =
  /^(?:else )?if\W?(?:true|false|\d)\b\)?\{|(?:^|if|unless|cfg)\((?:true|false|\d|any\(\))[,)]|:(?:true|"")$|\bignore$/i;
const OFF = /^inert |^x|^(?:@(?:[\w.]+\.)?|\.|#\[)(?:skip|todo|xfail|expectedFailure|Disabled|Ignore|ignore)\b/;
const CONDITION = /skip|if|unless|only|requir|need|cfg|enabled|disabled|mark\.|tag|todo|build|^\(| argument$/i;
const CONDITIONAL_SKIP = /^(?:if|elif|else|try|except|catch|switch|match|when)\b|importorskip|\bassum|^(?!skip\()\w+\(/;
/** Compiled, and by design not run. */
const GO_SAMPLE = /^func (?:Example|Benchmark)/;

/** The tests whose code is in no old version of these files. A test that only moved is not new. */
export function newTests(files: { path: string; before: string | undefined; after: string | undefined }[]): NewTest[] {
  const old = files.flatMap(({ path, before }) => testsIn(path, before));
  const oldCode = new Set(old.map(({ at }) => deepKeyOf([at])));
  const oldNames = groupBy(old, ({ name }) => name);
  const now = files.flatMap(({ path, after = '' }) =>
    testsIn(path, after).map((test) => ({ ...test, path, text: after })),
  );
  const names = groupBy(now, ({ name }) => name);
  return now
    .filter(({ at }) => !oldCode.has(deepKeyOf([at])))
    .map(({ path, text, name, at, runs, exits }, id) => {
      const edited = (oldNames.get(name)?.length ?? 0) >= (names.get(name)?.length ?? 0);
      const trap = trapFor(at, id, exits, { path, text, language: languageOf(path) as Language });
      return { id, path, name, runs, edited, trap };
    });
}

function testsIn(path: string, text: string | undefined): Found[] {
  const language = languageOf(path);
  if (!language || text === undefined || isTestData(path) || !(roleOf(path) || path.endsWith('.rs'))) return [];
  const find = (): Found[] => {
    const parsed = parse(text, language.syntax);
    const statements = roleOf(path) ? parsed : inlineTests(parsed, language);
    const runs = path.endsWith('.go') && GO_CONSTRAINED.test(path) ? 'maybe' : 'yes';
    return new Finder(path, text, statements, language).within(statements, [], runs);
  };
  return withinLimits(find) ?? [];
}

class Finder {
  readonly #language: Language;
  readonly #stops: Stops;
  readonly #words: Map<string, string[]>;
  readonly #isHelperFile: boolean;

  constructor(path: string, text: string, statements: Statement[], language: Language) {
    this.#language = language;
    this.#stops = new Stops(statements, language);
    this.#words = groupBy(text.match(/[\w$]+/g) ?? [], (word) => word);
    this.#isHelperFile = (roleOf(path) ?? 'test') !== 'test';
  }

  within(body: Statement[], suites: string[], outer: Runs): Found[] {
    const silencers = body.filter((each) => this.#stops.ofNeighbours(each));
    const around = least([outer, ...silencers.map((each) => this.#pastSilencer(each))]);
    const isAmongTests = suites.length === 0 || body.some((each) => headerOf(each, this.#language));
    return body.flatMap((at): Found[] => {
      const header = headerOf(at, this.#language);
      const shape = shortShape(at);
      if (header) return this.#headed(header, at, suites, around);
      const name = definedBy(at, shape, this.#language);
      if (name === undefined) {
        const runs = /^(?:if|elif|else)\b/.test(shape) ? least([around, pastCondition(shape)]) : around;
        return this.within(childrenOf(at), [...suites, ''], runs);
      }
      return isAmongTests && this.#isStray(name, at) ? [{ name, at, runs: 'no', exits: [] }] : [];
    });
  }

  #headed(header: Header, at: Statement, suites: string[], around: Runs): Found[] {
    const runs = least([around, ...header.switches.map(({ key }) => pastSwitch(key))]);
    const names = [...suites, header.name];
    if (header.kind === 'suite') return this.within(childrenOf(at), names, runs);
    if (blocksOf(at.nodes).length === 0 || GO_SAMPLE.test(shortShape(at))) return [];
    const exits = exitsOf(at, this.#stops);
    const name = names.filter(Boolean).join(' > ');
    return [{ name, at, exits, runs: least([runs, ...exits.map((exit) => pastExit(shortShape(exit)))]) }];
  }

  #pastSilencer(statement: Statement): Runs {
    const shape = shortShape(statement);
    if (this.#language.hook.test(markedShape(statement))) return 'maybe';
    if (!this.#language.silencer?.test(shape)) return pastExit(shape);
    return /skipif|cfg|build/.test(shape) ? pastCondition(shape) : 'no';
  }

  /** A function that asserts as a test does, but is neither named as one nor mentioned again. */
  #isStray(name: string, at: Statement): boolean {
    const { hook, assertion } = this.#language;
    const shape = shortShape(at);
    if (this.#isHelperFile || at.marks.length > 0 || this.#words.get(name)?.length !== 1) return false;
    if (hook.test(shape) || /^(?:__|main$|TestMain$)/.test(name) || /\bclass |^macro_rules|^func\(/.test(shape))
      return false;
    return childrenOf(at)
      .flatMap(descend)
      .some((each) => assertion.test(shortShape(each)));
  }
}

function least(all: Runs[]): Runs {
  return (['no', 'maybe'] as const).find((runs) => all.includes(runs)) ?? 'yes';
}

function pastCondition(shape: string): Runs {
  return CONSTANT.test(shape) ? 'no' : 'maybe';
}

function pastSwitch(key: string): Runs {
  if (OFF.test(key) && !/xfail\((?!\w+=(?!=)|\))/.test(key)) return 'no';
  return CONDITION.test(key) ? pastCondition(key) : 'yes';
}

function pastExit(shape: string): Runs {
  return CONDITIONAL_SKIP.test(shape) ? pastCondition(shape) : 'no';
}
