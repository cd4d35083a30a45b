import { parse } from 'shell-quote';
import { describe, expect, test } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { writes } from '../support/job.ts';
import { noSandbox } from '../support/sandbox.ts';
import { adds, BAD, blames, GOOD, REPRODUCE, SHOWS_IT, SIGN, shop } from './shop.ts';

// slow/reproduce.slow.ts has the tests that show nothing.

describe.skipIf(noSandbox)('--reproduce', () => {
  test('shows a finding by a test, leaves nothing behind, and gives a command that only a real fix passes', async () => {
    const other = blames('name.trim()', { title: 'Trims', severity: 'critical' });
    const turns = [{ when: 'Trims' }, adds(SHOWS_IT, { 'price.js': GOOD })];
    const { repo, agy, print, settings } = shop(turns, [other, SIGN], GOOD.replace('name.trim()', 'name'));
    const state = () => [repo.git('status', '--short'), repo.git('for-each-ref'), repo.git('worktree', 'list')];
    const before = state();
    const outputs = ['json', 'md', 'sarif'].flatMap((ending) => ['--output', `.git/review.${ending}`]);
    const { stdout, exitCode } = await print('review', [...REPRODUCE, ...outputs]);
    const { findings } = JSON.parse(repo.read('.git/review.json'));
    expect([exitCode, state()]).toEqual([10, before]);
    expect(findings).toMatchObject([
      { reproduced: true, reproduction: { name: 'discounts', file: 'test/price.test.js', on_base: 'passes' } },
      { reproduced: false, gating: true, not_reproduced: { code: 'no_test' } },
    ]);
    for (const text of [stdout, repo.read('.git/review.md'), repo.read('.git/review.sarif')]) {
      expect(text).toMatch(/discount\(200, 10\), 180.*220.*agy-gate run .*Trims/s);
    }

    const command = [
      ...(parse(findings[0].reproduction.fix_command).slice(1) as string[]),
      '--repairs',
      '0',
      '--probe-time',
      '0',
    ];
    agy.script({ turns: [writes({ 'price.js': `// Looks fine.\n${BAD}` })] });
    expect(await cliJson(command, settings())).toMatchObject({ exit: 14, reasons: [{ code: 'holdout_failed' }] });
    agy.script({ turns: [adds(SHOWS_IT, { 'price.js': GOOD })] });
    expect((await cliJson(command, settings())).exit).toBe(0);
    expect(agy.calls().at(-1)?.prompt).toContain('discount(200, 10), 180');
  });

  test("the change's agent hooks do not reach the worker, and a spent quota loses no finding", async () => {
    const { repo, agy, review } = shop([{ steps: [{ read: '.agents/hooks.json' }], fail: 'quota' }]);
    repo.write({ '.agents/hooks.json': '{}' });
    expect(await review(REPRODUCE)).toMatchObject({
      exit: 10,
      findings: [{ not_reproduced: { code: 'quota_exhausted' } }],
    });
    expect(agy.calls().at(-1)?.saw).toMatchObject([{ ok: false }]);
  });

  test.each([
    ['no_verifier', ['--reproduce']],
    ['conflicting_options', [...REPRODUCE, '--sandbox', 'off']],
    ['conflicting_options', ['--verify', 'node --test']],
  ])('64: %s for %j, before agy starts', async (code, args) => {
    const { repo, agy, review } = shop([]);
    repo.write({ '.agy-gate.yaml': 'verify: node --test\n' });
    expect(await review(args)).toMatchObject({ exit: 64, reasons: [{ code }] });
    expect(agy.calls()).toEqual([]);
  });
});
