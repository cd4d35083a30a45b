import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { strictScript } from '../../base/shell/strict.ts';
import { tempDir } from '../support/repo.ts';

/** macOS has bash 3.2. Elsewhere, name one here to try it. */
const BASH = process.env.TEST_BASH ?? '/bin/bash';

async function run(command: string) {
  const cwd = tempDir();
  const env = { ...process.env, TMPDIR: tempDir() };
  const { status, stdout, stderr } = spawnSync(BASH, ['-c', await strictScript(command)], {
    cwd,
    env,
    encoding: 'utf8',
  });
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  return { status, stdout, stderr };
}

test.each([
  ['(exit 3)\necho later', 3],
  ['false; echo "exit $?"', 1],
  ['false && echo no\necho later', 1],
  ['(exit 3) | tail', 3],
  ['(exit 3) | tail; status=$?; true; exit $status', 3],
  ['(exit 3) | cat | tail && echo later', 3],
  ['true && (exit 3) 2>&1 | tail', 3],
  ['(echo a; exit 3) | grep -q a', 3],
  ['(seq 50; sleep 0.2; seq 50; exit 3) | head -1 >/dev/null', 3],
  ['(exit 3) | yes | head -1 >/dev/null', 3],
  ['! (echo b; exit 3) | grep -q b', 1],
  ['! yes b | grep -q b', 1],
  ['! { false; true; }\necho later', 1],
  ['! echo b | grep -q b\necho later', 1],
  ['for n in 1 2; do [ $n = 2 ]; done', 1],
  ['if true; then false; echo later; fi', 1],
  ['if false; then :; else false | cat; fi', 1],
  ['case a in a) false; echo later;; esac', 1],
  ['(cd .; false; echo later) | cat', 1],
  ['{ false; echo later; } > log', 1],
  ['false || (exit 4)\necho later', 4],
  ['x=$(exit 5)\necho later', 5],
  ['sh <<EOF | cat\nexit 6\nEOF\necho later', 6],
  ['sh <<EOF\nexit 6\nEOF\necho later', 6],
  ['true\n[ -f missing ] && echo later', 1],
  ['false # é 😀 a comment\necho later', 1],
  ['true; sh -c "kill -PIPE \\$\\$"; echo later', 141],
])('%j fails', async (command, status) => {
  expect(await run(command)).toMatchObject({ status, stdout: '' });
});

test.each([
  'yes | head -1',
  '! { true && false; }',
  'true && ! if true; then false; fi\necho later',
  '{ time { true; }; } 2>/dev/null; echo later',
  'yes | cat | head -1',
  `node -e "for (;;) fs.writeSync(1, 'y\\n')" 2>/dev/null | head -1`,
  '! (exit 3) | grep -q b',
  'if (echo a; exit 3) | grep -q a; then echo yes; else echo no; fi',
  'if false; then echo a; elif false; then echo b; else echo c; fi',
  'while false; do :; done; until true; do :; done; echo é😀; echo done',
  'false || echo recovered\necho later',
  'false && echo no || echo recovered',
  '[ -f missing ] && . ./missing\necho later',
  'echo a | grep -q b && exit 1\necho later',
  'diff /dev/null /etc/passwd >/dev/null && { echo same; exit 1; }\necho later',
  '(exit 5); [ $? = 5 ]',
  '(exit 5)\nstatus=$?\necho $status',
  'false &\nwait\necho later',
  'has() { false; true; }; has && echo yes',
  'for ((i = 0; i < 2; i++)); do echo $i; done',
  'cat <<EOF | tr a b\na; a | a\nEOF\ncat <<-"X" && echo after\n\t$a\n\tX',
  'export A=1; B=2\ncd /; echo "$A;$B|$PWD" \\\n  more',
  'set -eu; printf "a\\nb\\n" | while read -r x; do echo "$x"; done',
  'echo a |\n  # why\n  cat',
  'case b in a) echo a;; b | c) echo b;; esac',
  'echo $LINENO\necho $LINENO',
])('%j passes, and prints what it plainly would', async (command) => {
  const { stdout, stderr } = spawnSync(BASH, ['-c', command], { cwd: tempDir(), encoding: 'utf8' });
  expect(await run(command)).toEqual({ status: 0, stdout, stderr });
});

test('a command with one step is left as it is', async () => {
  expect(await strictScript('npm ci && npm test\n')).toBe('npm ci && npm test\n');
});
