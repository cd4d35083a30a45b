import type { FixtureResult, Report } from '../../../../conformance/runner/index.ts';
import { printable } from '../../../render/text.ts';

type Attributes = Record<string, string | number>;

/** A suite for each level and a case for each fixture. */
export function junitReport(report: Report): string {
  const suites = report.levels.flatMap(({ level, total, wrong, skipped }) => {
    const cases = report.fixtures.filter((fixture) => fixture.level === level);
    const time = cases.reduce((sum, fixture) => sum + fixture.duration_ms, 0) / 1000;
    const counts = { tests: total, failures: wrong, errors: 0, skipped };
    return element('testsuite', { name: level, ...counts, time }, cases.flatMap(testCase));
  });
  const name = `agy-gate conformance ${report.kit.version}`;
  const totals = { name, tests: report.total, failures: report.wrong, time: report.duration_ms / 1000 };
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...element('testsuites', totals, suites)].join('\n');
}

function testCase({ id, level, about, status, problems, command, output, duration_ms }: FixtureResult): string[] {
  const message = problems.join('; ');
  const detail = escaped([about, command, output].filter(Boolean).join('\n'));
  const children = {
    right: [],
    skipped: element('skipped', { message }),
    wrong: element('failure', { message }, [detail]),
  };
  return element('testcase', { classname: level, name: id, time: duration_ms / 1000 }, children[status]);
}

function element(name: string, attributes: Attributes, children: string[] = []): string[] {
  const pairs = Object.entries(attributes).map(([key, value]) => `${key}="${escaped(String(value))}"`);
  const tag = `${name} ${pairs.join(' ')}`;
  return children.length > 0 ? [`<${tag}>`, ...children.map((line) => `  ${line}`), `</${name}>`] : [`<${tag}/>`];
}

/** XML cannot hold most control characters, U+FFFE or U+FFFF, even as references. */
function escaped(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[<>&"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
