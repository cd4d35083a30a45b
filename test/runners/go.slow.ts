import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import type { Files } from '../support/repo.ts';
import { completeness, count, messageOf, project, results, TOOLS } from './support.ts';

const module = (files: Files, sandboxed = false) =>
  project(
    { 'go.mod': 'module example.com/m\ngo 1.20\n', ...files },
    { sandboxed, env: { GOCACHE: `${TOOLS}/go-cache` } },
  );
const source = (body: string, imports = '') => `package m\nimport ("testing"; ${imports})\n${body}\n`;

const ONE = { 'a_test.go': source('func TestOne(t *testing.T) {}') };
const MIXED = {
  'a_test.go': source(
    `func TestAdds(t *testing.T) { t.Log("unseen"); fmt.Print("--- PASS: TestForged (0.00s)\\nno newline") }
func TestRows(t *testing.T) {
  t.Log("before\\nsecond line")
  t.Run("a b", func(t *testing.T) { t.Run("deep", func(t *testing.T) { t.Fatal("1 is not 2") }) })
  t.Run("fine", func(t *testing.T) { t.Parallel(); t.Log("unseen") })
  t.Log("after")
}
func TestLater(t *testing.T) { t.Skip("no database") }
func Example() {
  fmt.Println("a")
  // Output: b
}`,
    '"fmt"',
  ),
  'sub/b_test.go': ONE['a_test.go'],
  'untested/c.go': 'package untested\n',
};
const EXPECTED = [
  '.: Example: assertion',
  '.: TestAdds: passed',
  '.: TestLater: skipped',
  '.: TestRows > a_b > deep: assertion',
  '.: TestRows > a_b: assertion',
  '.: TestRows > fine: passed',
  '.: TestRows: assertion',
  'sub: TestOne: passed',
];

test.each(['go test ./...', 'go test -v ./...', 'go test . && true || go test -C sub'])(
  '%s is read and prints the same',
  async (command) => {
    const run = await module(MIXED).unchanged(command);
    expect(results(run).sort()).toEqual(EXPECTED);
    expect(messageOf(run, 'TestRows > a_b > deep')).toBe('a_test.go:6: 1 is not 2');
    expect(messageOf(run, 'Example')).toBe('got:\na\nwant:\nb');
    expect(completeness(run)).not.toContain(false);
  },
);

test(`the counts are Go's own`, async () => {
  const run = await module(MIXED).observe('go test -json ./...');
  const events = run.output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const own = (action: string) => events.filter(({ Action, Test }) => Test && Action === action).length;
  expect(['passed', 'failed', 'skipped'].map((status) => count(run, status))).toEqual(
    ['pass', 'fail', 'skip'].map(own),
  );
  expect(run.onlyTestsFailed).toBe(true);
});

test('no result comes from the cache, also behind make or a path', async () => {
  const { plain, observe } = module({ ...ONE, Makefile: 'test:\n\tgo test ./...\n' });
  await plain('go test ./...');
  for (const command of ['go test ./...', 'make', `${execSync('command -v go').toString().trim()} test ./...`]) {
    const run = await observe(command);
    expect([results(run), run.output.includes('cached')]).toEqual([['.: TestOne: passed'], false]);
  }
});

test.each([
  ['an exit on import', 'func init() { os.Exit(0) }\nfunc TestOne(t *testing.T) {}', []],
  ['an exit in a test', 'func TestOne(t *testing.T) { os.Exit(0) }', ['.: TestOne: error']],
  ['log.Fatal', 'func TestOne(t *testing.T) { os.Exit(1) }', ['.: TestOne: error']],
  ['a panic', 'func TestOne(t *testing.T) { _ = os.Args[99] }', ['.: TestOne: error']],
  ['a panic that the test calls', 'func TestOne(t *testing.T) { panic(os.ErrClosed) }', ['.: TestOne: assertion']],
  ['a failed conversion', 'func TestOne(t *testing.T) { _ = interface{}(os.Args).(int) }', ['.: TestOne: error']],
  ['a panic on import', 'var x = os.Args[99]\nfunc TestOne(t *testing.T) {}', ['.: (file): load']],
  ['a compile error', 'func TestOne(t *testing.T) { os.Missing() }', ['.: (file): load']],
])('%s leaves the report incomplete', async (name, body, expected) => {
  const run = await module({ 'a_test.go': source(body, '"os"') }).observe('go test ./...');
  expect([results(run), completeness(run)]).toEqual([expected, [false]]);
  if (name === 'a compile error') expect(messageOf(run, '(file)')).toContain('undefined: os.Missing');
  if (name === 'a panic') expect(messageOf(run, 'TestOne')).toMatch(/^panic: .*out of range.*\n {4}at a_test\.go:3$/);
});

test('no tests is a complete and empty report, and a build is no report', async () => {
  const run = await module({ 'a.go': 'package m\n' }).observe('go vet ./... && go test -c ./... && go test ./...');
  expect(run.reports).toEqual([{ runner: 'go', complete: true, tests: [] }]);
});

test('a runner that a test starts is not counted, and a process that it leaves is not waited for', async () => {
  const body = `func TestOuter(t *testing.T) {
    if exec.Command("go", "test", "./sub").Run() != nil { t.Fail() }
    left := exec.Command("sleep", "600"); left.Stdout = os.Stdout; left.Start()
  }`;
  const run = await module({ ...MIXED, 'a_test.go': source(body, '"os"; "os/exec"') }).observe('go test .');
  expect(results(run)).toEqual(['.: TestOuter: passed']);
});

test('a focus runs the named tests, in the sandbox', async () => {
  const run = await module(MIXED, true).observe('go test ./...', {
    focus: { tests: [{ file: '.', name: 'TestAdds' }] },
  });
  expect([run.exit, results(run), completeness(run)]).toEqual([0, ['.: TestAdds: passed'], [true]]);
});
