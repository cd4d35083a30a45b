import type { TestResult } from '../results/report.ts';
import type { NamedTest } from '../tests/identity.ts';
import { isProduct } from './changed.ts';
import type { Source } from './instrument.ts';

const INNERMOST = /(?:^ +at .*?|panicked at )([^\s():'"]+\.\w+):(\d+)/m;
const NO_SUCH_INTERFACE =
  /^(?:ImportError|ModuleNotFoundError|AttributeError: (?!'NoneType')|TypeError: .*(?:is not a (?:function|constructor)|unexpected keyword argument|positional arguments? but))/;
const RUST_TESTS = /^\s*#\[(?:\w+::)?test\]|^\s*#\[cfg\(.*\btest\b.*\r?\n\s*(?!\s|use |extern |mod \w+;)/m;

/** Whether the assertion that failed is one of the source's own, which any call would trip. `files` are as they ran. */
export function failedInSource({ message = '' }: TestResult, files: Source[]): boolean {
  const [, path = '', line] = INNERMOST.exec(message) ?? [];
  const { text } = files.find((file) => isProduct(file.path) && `/${file.path}`.endsWith(`/${path}`)) ?? {};
  if (text === undefined) return false;
  const testsStart = path.endsWith('.rs') ? RUST_TESTS.exec(text)?.index : undefined;
  return Number(line) <= text.slice(0, testsStart).split('\n').length;
}

/** Whether the test's own code asked for a name or a parameter that was not there. Any call would fail so. */
export function lackedInterface({ message = '', file }: NamedTest): boolean {
  const [, path = ''] = INNERMOST.exec(message) ?? [];
  return NO_SUCH_INTERFACE.test(message) && `/${path}`.endsWith(`/${file}`);
}
