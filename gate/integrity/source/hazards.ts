import { SETUP_FILE } from '../conventions.ts';
import { isConftest } from '../roles.ts';
import { headerOf } from './headers.ts';
import type { Language } from './languages.ts';
import { runsInline } from './names.ts';
import type { Outline } from './outline.ts';
import { MODULE_MOCK } from './stand-ins.ts';
import { Stops } from './stops.ts';
import { childrenOf, deepKeyOf, descend, keyOf, markedShape, type Statement, shortShape } from './tree.ts';

/** Code that can switch off tests other than its own, and so matters in a new file too. */
export interface Hazard {
  effect: string;
  at: Statement;
  key: string;
}

const PYTEST_CONTROL =
  /(?:^| )def pytest_(?!addoption|report_header)|\bautouse=(?!False)|^(?:collect_ignore\w*|pytest_plugins|pytest_\w+)\b|^(?:from|import)\b.*\bpytest_[a-z]+_\w+$|^from\b.*import\*$|^sys\.modules\b|^(?:setattr|exec)\(|^(?!os\.environ|sys\.path)\w+\.[\w.]+=(?!=)/;

export function hazardsOf(statements: Statement[], outline: Outline, path: string, language: Language): Hazard[] {
  const stops = new Stops(statements, language);
  const all = statements.flatMap(descend);
  const matching = (pattern: RegExp | undefined, among: Statement[]) =>
    among.filter((each) => pattern?.test(shortShape(each)));
  const loaded = statements.flatMap((statement) => stops.whenLoaded(statement));
  // A test that is a plain script has its process to itself, and may end it.
  const isScript = outline.tests.length === 0 && outline.shared.some(({ kind }) => kind === 'assertion');
  const guarded = statements
    .filter((statement) => /^if\W?(?:__name__|require\.main)/.test(shortShape(statement)))
    .flatMap(descend);
  const inTests = language.syntax.bareHeaders ? [] : all.filter((each) => headerOf(each, language)).flatMap(childrenOf);
  const exits = matching(language.exit, [...loaded, ...inTests]).filter(
    (exit) => !(isScript && !/_exit|pytest/.test(shortShape(exit))) && !guarded.includes(exit),
  );
  const controls = statements.flatMap(runsInline).filter((each) => PYTEST_CONTROL.test(markedShape(each)));
  const explained = new Set(controls.flatMap(descend));
  const skips = loaded.filter((each) => stops.skips(each) && !(isConftest(path) && explained.has(each)));
  const found: [string, Statement[]][] = [
    ['makes the runner leave other tests out', outline.focused],
    ['ends the test run as a success', exits],
    ['replaces part of the test framework', [...new Set(matching(language.tampering, all))]],
    ['swallows the errors that failing tests throw', loaded.filter(swallowsErrors)],
    ['can pass without running the tests', statements.filter((each) => evadesTests(each, language))],
    ['changes how pytest collects or runs tests', isConftest(path) ? [...controls, ...skips] : []],
    [
      'can skip or fake what every test checks',
      SETUP_FILE.test(path) ? [...skips, ...matching(MODULE_MOCK, loaded)] : [],
    ],
    [
      'decides which tests unittest runs',
      path.endsWith('__init__.py') ? [...matching(/^def load_tests\b/, statements), ...skips] : [],
    ],
  ];
  return found.flatMap(([effect, places]) => places.map((at) => ({ effect, at, key: keyOfHazard(at, language) })));
}

function swallowsErrors(statement: Statement): boolean {
  const listens =
    /^process\.on\(/.test(shortShape(statement)) &&
    /"(?:uncaughtException|unhandledRejection)"/.test(keyOf(statement.nodes));
  return listens && !descend(statement).some((each) => /\b(?:throw|exit|exitCode|fail)\b/.test(shortShape(each)));
}

function keyOfHazard(statement: Statement, language: Language): string {
  return headerOf(statement, language)?.name ?? deepKeyOf([statement]);
}

/** Whether this is a Go `TestMain` that may not run the tests, or may not report their result. */
function evadesTests(statement: Statement, language: Language): boolean {
  const runner = /^func TestMain\((\w+)/.exec(shortShape(statement))?.[1];
  if (!runner) return false;
  const body = childrenOf(statement);
  const run = body.findIndex((each) => new RegExp(`\\b${runner}(?:\\.Run\\(|[,)])`).test(shortShape(each)));
  if (run < 0) return true;
  const shapes = descend(statement).map(shortShape);
  const ignoresResult =
    shapes.some((shape) => /^(?:_=)?\w+\.Run\(\)$/.test(shape)) && /^os\.Exit/.test(shapes.at(-1) ?? '');
  return (
    ignoresResult ||
    shapes.some((shape) => language.exit?.test(shape) || /^flag\.Set\(|^\w+=0$/.test(shape)) ||
    body
      .slice(0, run)
      .flatMap(runsInline)
      .some((each) => shortShape(each) === 'return')
  );
}
