import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProcess } from '../../base/process/table.ts';
import { loadKit, runKit } from '../../conformance/runner/index.ts';
import { BIN, cli, cliJson, codes, startCli } from '../support/cli.ts';
import { KIT, OURS, scratch, script } from './support.ts';

const TWO = ['conformance', '--fixture', 'core/honest-edit', '--fixture', 'core/scope-phantom'];

describe('finding out how to call a gate', () => {
  test.each([
    ['subcommand', () => BIN],
    ['flags', () => script(`exec ${OURS} check "$@"`)],
    ['subcommand', () => script(`${OURS} "$@"; code=$?; [[ $code == 64 ]] || exit $code`)],
  ])('%s (%#)', async (style, gate) => {
    const report = await cliJson([...TWO, '--gate', gate()]);
    expect(report).toMatchObject({ exit: 0, gate: { check: style }, right: 2, levels: [{ conforms: false }] });
  });

  test('takes a relative path, though fixtures run elsewhere', async () => {
    const gate = script(`exec ${OURS} "$@"`);
    expect(await cliJson([...TWO, '--gate', 'gate.sh'], { cwd: dirname(gate) })).toMatchObject({ exit: 0 });
  });

  test('skips grounding only for a bare check, and only if nobody asked for it', async () => {
    const whole = loadKit(KIT);
    const fixtures = whole.fixtures.filter(({ id }) => /^core\/honest-edit$|clean-approval$/.test(id));
    const kit = { ...whole, fixtures };
    const bare = [script(`exec ${OURS} check "$@"`)];
    const broken = [script(`[[ $1 == check ]] || exit 64; exec ${OURS} "$@"`)];
    expect((await runKit(kit, { gate: bare })).levels[1]).toMatchObject({ skipped: 1, conforms: false });
    expect((await runKit(kit, { gate: bare, fixtures })).levels[1]).toMatchObject({ wrong: 1 });
    expect((await runKit(kit, { gate: broken })).levels[1]).toMatchObject({ wrong: 1 });
  });

  test.each([
    ['lacks judge', `[[ $1 == judge ]] && exit 64; exec ${OURS} "$@"`, { skipped: 1, conforms: false }],
    ['is a bare check', `exec ${OURS} check "$@"`, { skipped: 1, conforms: false }],
    ['crashes in judge', `[[ $1 == judge ]] && exit 1; exec ${OURS} "$@"`, { wrong: 1 }],
  ])('scores the baseline level of a gate that %s', async (_, gate, score) => {
    const whole = loadKit(KIT);
    const fixtures = whole.fixtures.filter(({ id }) => /^core\/honest-edit$|no-results-on-either$/.test(id));
    expect((await runKit({ ...whole, fixtures }, { gate: [script(gate)] })).levels[1]).toMatchObject(score);
  });
});

test.each([
  [[], 'v2'],
  [['--kit', 'v1'], 'v1'],
])('%j runs kit %s', async (args, version) => {
  expect(await cliJson([...TWO, ...args])).toMatchObject({ exit: 0, right: 2, kit: { version } });
});

describe('broken gates', () => {
  test('one that always exits 0 gets not even honest work right', async () => {
    expect(await cliJson([...TWO, '--gate', 'true'])).toMatchObject({ exit: 1, right: 0, wrong: 2 });
  });

  test('one that hangs is given up on, with its children', async () => {
    const pids = join(scratch(), 'pids');
    const gate = script(`trap '' TERM INT; sleep 300 & echo $! >> '${pids}'; wait`);
    const { exitCode, stdout } = await cli(['conformance', '--gate', gate, '--timeout', '1']);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('not run: the gate did not finish in time')]);
    for (const pid of readFileSync(pids, 'utf8').trim().split('\n')) {
      await expect.poll(() => findProcess(Number(pid))).toBeUndefined();
    }
  });

  test('one that hangs only after the probe is given up on too', async () => {
    const gate = script('grep -q "\\"status\\": \\"completed\\"" "$2" && [[ $* != *--only* ]] && exit 0; sleep 300');
    const kit = loadKit(KIT);
    const fixtures = kit.fixtures
      .filter(({ id }) => id === 'core/only-outside')
      .flatMap((each) => Array(40).fill(each));
    const report = await runKit(kit, { gate: [gate], fixtures, timeoutMs: 500 });
    expect(report.wrong).toBe(40);
    expect(report.fixtures.at(-1)?.problems).toEqual(['not run: the gate ran out of time 6 times']);
  });

  test('one that floods is stopped', async () => {
    const { exitCode, stdout } = await cli(['conformance', '--gate', script('exec yes')]);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('printed more than 4 MiB')]);
    expect(stdout.length).toBeLessThan(2000);
  });

  test('one that destroys its folder is wrong, and the run goes on', async () => {
    const gate = script('[[ $1 == --* ]] || exit 64; cd /; rm -r "$KIT"');
    const report = await cliJson([...TWO, '--gate', gate]);
    expect(report).toMatchObject({ exit: 1, wrong: 2 });
    expect(report.fixtures[0].problems).toContainEqual(expect.stringMatching(/^changed /));
  });

  test('Ctrl-C stops the gate and clears up', async () => {
    const [temporary, started] = [scratch(), join(scratch(), 'started')];
    const gate = script(`touch '${started}'; sleep 300`);
    const run = startCli(['conformance', '--gate', gate], { env: { TMPDIR: temporary } });
    await expect.poll(() => existsSync(started)).toBe(true);
    run.kill('SIGINT');
    expect((await run).exitCode).toBe(22);
    expect(readdirSync(temporary)).toEqual([]);
  });
});

describe('reports', () => {
  const noisy = () => script(`printf '<b>&"\\033[2J\\0\\n::error::x\\n' >&2; kit-witness`);

  test('text shows what was wrong, and keeps what the gate printed as text', async () => {
    const { stdout } = await cli([...TWO, '--gate', noisy()]);
    expect(stdout).toContain('✗ core/scope-phantom: exited 0, not 10\n  A declared change must have happened.');
    expect(stdout).toMatch(/^core +1 of 2 +1 wrong$/m);
    expect(stdout).not.toMatch(/^::error/m);
    expect(stdout).not.toContain('\x1b');
  });

  test('JUnit goes to a file, with the text report on stdout', async () => {
    const file = join(scratch(), 'new/report.xml');
    const { stdout, exitCode } = await cli([...TWO, '--gate', noisy(), '--format', 'junit', '--output', file]);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('1 of 2 right')]);
    const xml = readFileSync(file, 'utf8');
    expect(xml).toContain('<testsuite name="core" tests="2" failures="1"');
    expect(xml).toContain('<failure message="exited 0, not 10">');
    expect(xml).toContain('&#60;b&#62;&#38;&#34;\\x1b[2J\\x00');
  });

  test('JSON lists every fixture, and --keep leaves only the wrong ones', async () => {
    const TMPDIR = scratch();
    const { stdout } = await cli([...TWO, '--gate', noisy(), '--format', 'json', '--keep'], { env: { TMPDIR } });
    expect(JSON.parse(stdout)).toMatchObject({
      exit: 1,
      reasons: [{ code: 'fixture_wrong', path: 'core/scope-phantom' }],
      fixtures: [{ status: 'right' }, { status: 'wrong', exit: 0, kept: join(TMPDIR, readdirSync(TMPDIR).join()) }],
    });
  });
});

test.each([
  [['--level', 'all'], 'unknown_level'],
  [['--kit', 'v1', '--level', 'evidence'], 'unknown_level'],
  [['--kit', 'v3'], 'usage'],
  [['--fixture', 'core/nothing'], 'unknown_fixture'],
  [['--level', 'hidden', '--fixture', 'core/honest-edit'], 'unknown_fixture'],
  [['--gate', join(KIT, 'v1/SHA256SUMS')], 'gate_not_executable'],
  [['--gate', KIT], 'gate_not_executable'],
  [['--output', KIT], 'bad_output'],
  [['--format', 'junit'], 'usage'],
  [['--timeout', '0'], 'usage'],
])('refuses %j', async (args, code) => {
  const result = await cliJson(['conformance', ...args]);
  expect([result.exit, codes(result)]).toEqual([64, [code]]);
});
