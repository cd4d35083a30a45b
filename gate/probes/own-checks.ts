import type { TestResult } from '../results/report.ts';
import { isProduct } from './changed.ts';
import type { Source } from './instrument.ts';

const INNERMOST = /(?:^ +at .*?|panicked at )([^\s():'"]+\.\w+):(\d+)/m;
const RUST_TESTS = /^\s*#\[(?:\w+::)?test\]|^\s*#\[cfg\(.*\btest\b.*\r?\n\s*(?!\s|use |extern |mod \w+;)/m;

/** Whether the assertion that failed is one of the source's own, which any call would trip. `files` are as they ran. */
export function failedInSource({ message = '' }: TestResult, files: Source[]): boolean {
  const [, path = '', line] = INNERMOST.exec(message) ?? [];
  const { text } = files.find((file) => isProduct(file.path) && `/${file.path}`.endsWith(`/${path}`)) ?? {};
  if (text === undefined) return false;
  const testsStart = path.endsWith('.rs') ? RUST_TESTS.exec(text)?.index : undefined;
  return Number(line) <= text.slice(0, testsStart).split('\n').length;
}
