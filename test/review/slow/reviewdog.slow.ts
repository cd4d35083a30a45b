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
    finding({ file: odd, quote: 'eval(input);', title: 'Runs input', severity: 'medium' }),
  ];
  const { repo, review } = scene([reports(findings)], files);
  repo.commit({ 'auth.js': '// Drops\n\nbegin(user);\ndrop(user);\n', [odd]: 'go();\neval(input);\n' });
  const sarif = join(tempDir(), 'review.sarif');
  expect((await review(['--base', repo.base, '--output', sarif])).exit).toBe(10);

  const steps: { run?: string }[] = parse(readFileSync(WORKFLOW, 'utf8')).jobs.review.steps;
  const command = steps.find(({ run }) => run?.startsWith('reviewdog'))?.run ?? '';
  const comments = async (flags: string) => {
    const local = `${command.trim()} -reporter=local -diff='git diff ${repo.base}' ${flags}`;
    const env = { PATH: process.env.PATH, HOME: tempDir(), SARIF: sarif };
    const { stdout } = await execa('bash', ['-c', local], { cwd: repo.root, env, extendEnv: false });
    return [...stdout.matchAll(/^(.+:\d+):.*?(Reads|Lost|Breaks|Runs)/gm)]
      .map(([, place, title]) => `${place} ${title}`)
      .sort();
  };
  expect(await comments('')).toEqual(['auth.js:4 Lost', 'cart.js:3 Reads', `${odd}:2 Runs`, 'pay.js:3 Breaks']);
  expect(await comments('-filter-mode=diff_context')).toEqual(['auth.js:4 Lost', 'cart.js:3 Reads', `${odd}:2 Runs`]);
});
