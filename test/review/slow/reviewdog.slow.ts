import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { tempDir } from '../../support/repo.ts';
import { finding } from '../../support/review.ts';
import { reports, scene } from '../support.ts';

const WORKFLOW = new URL('../../../examples/review-pull-request.yml', import.meta.url);

test("reviewdog puts each finding on its line, with the example workflow's own command", async () => {
  const odd = 'lib/a b#é.js';
  const files = {
    'auth.js': 'begin(user);\nrequireAdmin(user);\ndrop(user);\n',
    'pay.js': '\n\npay(total(cart));\n',
    [odd]: 'go();\n',
  };
  const findings = [
    finding({ line: 40 }),
    finding({ file: 'auth.js', quote: 'requireAdmin(user);', title: 'Lost a check' }),
    finding({ file: 'pay.js', quote: 'pay(total(cart));', title: 'Breaks a caller' }),
    finding({ file: odd, quote: 'eval(input);', title: 'Runs <img src=x> @all', severity: 'medium' }),
  ];
  const { repo, review } = scene([reports(findings)], files);
  repo.commit({ 'auth.js': '// Drops\n\nbegin(user);\ndrop(user);\n', [odd]: 'go();\neval(input);\n' });
  const sarif = join(tempDir(), 'review.sarif');
  expect((await review(['--base', repo.base, '--output', sarif])).exit).toBe(10);

  const steps: { run?: string }[] = parse(readFileSync(WORKFLOW, 'utf8')).jobs.review.steps;
  const command = steps.find(({ run }) => run?.startsWith('reviewdog'))?.run ?? '';
  const reviewdog = async (flags: string) => {
    const script = `${command.trim()} -diff='git -c core.quotePath=false diff ${repo.base}' ${flags}`;
    const env = { PATH: process.env.PATH, HOME: tempDir(), SARIF: sarif };
    const { stdout } = await execa('bash', ['-c', script], { cwd: repo.root, env, extendEnv: false, lines: true });
    return stdout.map((line) => JSON.parse(line));
  };
  const titleIn = (text: string) => /Reads|Lost|Breaks|Runs/.exec(text)?.[0];
  // The local reporter echoes the results that it finds on the diff, and rdjsonl says where it puts each.
  const onDiff = async (mode: string) =>
    (await reviewdog(`-reporter=local -filter-mode=${mode}`)).map(({ message }) => titleIn(message.text)).sort();
  expect(await onDiff('added')).toEqual(['Reads', 'Runs']);
  expect(await onDiff('diff_context')).toEqual(['Lost', 'Reads', 'Runs']);
  const comments = await reviewdog('-reporter=rdjsonl');
  expect(
    comments.map(({ message, location }) => `${location.path}:${location.range.start.line} ${titleIn(message)}`).sort(),
  ).toEqual(['auth.js:4 Lost', 'cart.js:3 Reads', `${odd}:2 Runs`, 'pay.js:3 Breaks']);
  expect(comments.find(({ message }) => titleIn(message) === 'Runs').message).not.toMatch(/(?<!\\)(?:<img|@all)/);
});
