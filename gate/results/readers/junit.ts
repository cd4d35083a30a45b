import { readFileSync } from 'node:fs';
import { lstatIfPresent } from '../../../base/files.ts';
import type { TestResult } from '../report.ts';

export interface JunitCase extends TestResult {
  className?: string;
  title: string;
}

interface Element {
  [attribute: `@_${string}`]: string | undefined;
  '#text'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

const LARGEST_FILE = 100 * 1024 * 1024;
const ASSERTION = /Assert|Comparison|Expectation|opentest4j|\.verification\.|Condition/i;
const EXCEPTION = /(Error|Exception|Throwable)$/;
const JAVA_FRAME = /^\s+at |^\s+\.\.\. \d+ more/;
const FRAMEWORK =
  /at (app\/\/)?(org\.(junit|testng|assertj|hamcrest|gradle|apache\.maven|opentest4j)|junit|java|jdk|sun|worker)[./]/;

/** The tests in a file of JUnit XML. A file that is cut short, too large or something else gives nothing. */
export async function readJunit(path: string): Promise<JunitCase[] | undefined> {
  const stats = lstatIfPresent(path);
  if (!stats?.isFile() || stats.size > LARGEST_FILE) return undefined;
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({
    ignoreAttributes: false,
    parseTagValue: false,
    alwaysCreateTextNode: true,
    htmlEntities: true,
    isArray: (_name, _path, _leaf, isAttribute) => !isAttribute,
  });
  try {
    const document: Element = parser.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, ''), true);
    return document.testsuites || document.testsuite ? casesOf(document, []) : undefined;
  } catch {
    return undefined;
  }
}

function casesOf(suite: Element, titles: string[], inherited?: string): JunitCase[] {
  const file = suite['@_file'] ?? suite['@_filepath'] ?? inherited;
  const nested = [
    ...(suite.testsuites ?? []).flatMap((inner) => casesOf(inner, titles, file)),
    ...(suite.testsuite ?? []).flatMap((inner) => casesOf(inner, [...titles, inner['@_name'] ?? ''], file)),
  ];
  const own = (suite.testcase ?? []).map((element): JunitCase => {
    const className = element['@_classname'];
    const name = [...new Set([...titles, className, element['@_name']])].filter(Boolean).join(' > ');
    return { name, className, title: element['@_name'] ?? '', file: element['@_file'] ?? file, ...outcomeOf(element) };
  });
  return [...own, ...nested];
}

function outcomeOf(test: Element): Pick<TestResult, 'status' | 'failure' | 'message'> {
  const [fault] = [...(test.failure ?? []), ...(test.error ?? [])];
  const [skip] = test.skipped ?? [];
  if (skip) return { status: 'skipped', message: wordsOf(skip) };
  if (!fault) return { status: /^(notrun|disabled|skipped)$/.test(test['@_status'] ?? '') ? 'skipped' : 'passed' };
  // Some runners, Gradle among them, call every exception a failure.
  const type = fault['@_type'] ?? '';
  const asserted = ASSERTION.test(type) || (test.failure !== undefined && !EXCEPTION.test(type));
  return { status: 'failed', failure: asserted ? 'assertion' : 'error', message: wordsOf(fault) };
}

function wordsOf({ '@_message': summary = '', '#text': text = '' }: Element): string {
  const lines = String(text).split(/\r?\n/);
  const words = lines.filter((line) => !JAVA_FRAME.test(line)).join('\n');
  const places = lines.filter((line) => JAVA_FRAME.test(line) && !FRAMEWORK.test(line)).slice(0, 3);
  return [...(words.includes(summary.trim()) ? [] : [summary]), words.trimEnd(), ...places].join('\n');
}
