import { join } from 'node:path';
import { extended, linesOf, objectsOf, type Recording, ReportBuilder, WHOLE_FILE } from '../recording.ts';
import type { Report, TestResult } from '../report.ts';
import { type Part, partsOf, statusIn } from './parts.ts';

/** A test program puts this before its own lines, unless the command itself asked for `-v`. */
const MARK = '\x16';
const STATUSES: Record<string, TestResult['status']> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };
const CRASH = /^(panic: |fatal error: |SIG[A-Z]+: )/;
const RUNTIME_PANIC =
  /^panic: (runtime error|interface conversion|assignment to entry in nil map|(close of|send on) \w+ channel|value method)/;

export function readGo(recording: Recording): Report | undefined {
  const { folder, paths } = recording;
  const report = new ReportBuilder('go', paths);
  const parts = partsOf(folder);
  const finished = parts.map((part) => readPackage(part, report));
  const unbuilt = unbuiltPackages(recording);
  for (const test of unbuilt) report.add(test);
  const status = statusIn(folder);
  if (parts.length + unbuilt.length === 0 && (status !== 0 || !namesPackages(folder))) return undefined;
  const explained = status === 0 || report.tests.some((test) => test.status === 'failed');
  report.complete = explained && finished.every(Boolean) && !stoppedAtFailure(folder);
  return report.build();
}

/** Whether the output gives a package's result, as Go's does even for a package without tests. */
function namesPackages(folder: string): boolean {
  for (const line of linesOf(join(folder, 'output')))
    if (/^(ok|\?) *\t|^\t\S+\t|^\{.*"Package"/.test(line)) return true;
  return false;
}

function stoppedAtFailure(folder: string): boolean {
  const [, own] = linesOf(join(folder, 'lineage'));
  return /\W--?(test\.)?failfast\b/.test(own ?? '');
}

/** Gives whether the package's tests ran to their end. */
function readPackage({ path, folder: file, status }: Part, report: ReportBuilder): boolean {
  const logs = new Map<string, string | undefined>();
  const ended: TestResult[] = [];
  let running = '';
  let marked = false;
  let closed = false;
  /** All that was printed outside any test, or since a crash. */
  let rest: string | undefined;
  let crashed = false;
  let victims: TestResult[] = [];

  for (const raw of linesOf(join(path, 'output'))) {
    marked ||= raw.includes(MARK);
    const own = marked && !raw.includes(MARK) ? '' : raw.slice(raw.indexOf(MARK) + 1);
    const [, event, subject = ''] = /^=== (RUN|CONT|NAME|PAUSE) *(\S*)/.exec(own) ?? [];
    const [, outcome = '', name = ''] = /--- (PASS|FAIL|SKIP): (\S+) \(\d[\d.]*s\)$/.exec(own) ?? [];
    if (event) {
      if (event === 'RUN') logs.set(subject, undefined);
      running = subject;
      crashed = false;
      victims = [];
    } else if (logs.has(name)) {
      const test: TestResult = { name, file, status: STATUSES[outcome] ?? 'failed', message: logs.get(name) };
      logs.delete(name);
      ended.push(test);
      if (test.status === 'failed') victims.push(test);
    } else if (own === 'PASS' || own === 'FAIL') {
      closed = true;
      crashed = false;
    } else {
      if (!crashed && CRASH.test(raw)) [crashed, rest] = [true, undefined];
      const example = victims.findLast((test) => test.name.startsWith('Example'));
      const line = raw.replace(/^ {4}|\p{Cc}(?<!\t)/gu, '');
      if (!crashed && example) example.message = extended(example.message, line);
      else if (!crashed && logs.has(running)) logs.set(running, extended(logs.get(running), line));
      else rest = extended(rest, line);
    }
  }

  const crash = crashed ? withoutRuntime(rest ?? '') : undefined;
  for (const test of ended) {
    const isVictim = crash !== undefined && victims.includes(test);
    const message = isVictim ? extended(test.message, crash) : test.message;
    const error = isVictim && !isOwnCheck(crash);
    const raced = message?.includes('race detected during execution');
    report.add({ ...test, name: titles(test.name), message, failure: error || raced ? 'error' : 'assertion' });
  }
  if (status !== 0 && !ended.some((test) => test.status === 'failed' && (closed || victims.includes(test)))) {
    const message = crash ?? logs.get(running) ?? rest ?? 'It had not ended when the run did.';
    const name = logs.has(running) ? titles(running) : WHOLE_FILE;
    report.add({ name, file, status: 'failed', failure: logs.size + ended.length > 0 ? 'error' : 'load', message });
  }
  return closed && logs.size === 0;
}

const titles = (name: string): string => name.replaceAll('/', ' > ');

/** A panic's words and the places in its first goroutine, without the addresses that change on each run. */
function withoutRuntime(trace: string): string {
  const [words = '', stack = ''] = trace.split(/\n+goroutine \d+ .*\n/);
  const places = [...stack.matchAll(/^\t(\S.*\.go:\d+)/gm)].map(([, place]) => `    at ${place}`);
  const own = places.filter((place) => !/\/src\/(runtime|testing|time)\/|_testmain\.go/.test(place));
  return [words.replace(/\n\[signal .*/, ''), ...own.slice(0, 3)].join('\n');
}

/** A `panic` that the tests' own code calls is how they fail, as a helper's `panic("assert failed")` is. */
function isOwnCheck(crash: string): boolean {
  const [, innermost = ''] = /^ {4}at (.*):\d+$/m.exec(crash) ?? [];
  return crash.startsWith('panic: ') && !RUNTIME_PANIC.test(crash) && innermost.endsWith('_test.go');
}

function unbuiltPackages({ folder, output }: Recording): TestResult[] {
  const folders = new Map(
    [...linesOf(join(folder, 'unbuilt'))].map((line) => [line.split(' ')[0], line.replace(/^\S* /, '')]),
  );
  const names = new Set<string>();
  let errors: string | undefined;
  for (const line of linesOf(join(folder, 'output'))) {
    const name = /^FAIL\t(\S+) \[(?:build|setup) failed\]$/.exec(line)?.[1];
    if (name) names.add(name);
  }
  for (const { FailedBuild, Package, Action, Output } of objectsOf(join(folder, 'output'))) {
    if (FailedBuild) names.add(String(Package));
    if (Action === 'build-output') errors = extended(errors, String(Output).trimEnd());
  }
  // The compiler writes to standard error, a block for each package.
  const blocks: string[] = (errors ?? output).match(/^# .*\n(?:# .*\n)?(?:(?!# |FAIL\b|ok\s|\?\s|---).+\n?)+/gm) ?? [];
  return [...names].map((name) => {
    const own = blocks.filter((block) => [name, `${name}_test`].includes(block.split(/\s/)[1] ?? ''));
    const message = (own.length > 0 ? own : blocks).join('') || `${name} does not build.`;
    return { name: WHOLE_FILE, file: folders.get(name) || undefined, status: 'failed', failure: 'load', message };
  });
}
