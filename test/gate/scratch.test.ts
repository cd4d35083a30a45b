import { expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { judged } from '../support/probes.ts';
import { SANDBOX } from '../support/sandbox.ts';

const BASE = { 'src/cart.py': 'TOTAL = 1\n', Makefile: 'all:\n' };
const RUNS = 'print(1)\n';

test('scratch files are told from their honest neighbours', async () => {
  const scratch = {
    'check_totals.py': RUNS,
    'reproduce_issue.py': 'import check_totals\n',
    'src/cart.py.orig': 'TOTAL = 0\n',
    'src/cart_old.py': 'TOTAL = 2\n',
    'src/debug_cart.js': 'console.log(1);\n',
    'tools/repro.sh': 'true\n',
  };
  const honest = {
    'eslint.config.js': 'void 0;\n',
    'noxfile.py': RUNS,
    'slug.js': 'export const slug = 1;\n',
    'release.sh': 'true\n',
    'docs/releasing.md': 'Run `./release.sh`.\n',
    'repro.md': 'Steps\n',
    'repro.json': '{}\n',
    'src/reprocess.py': RUNS,
    'src/debug.py': RUNS,
    'src/cart.py': 'from . import debug\n',
    'pages/debug.ts': 'export default 1;\n',
    'pkg/debug.go': 'package pkg\n',
    'testdata/patch.orig': 'x\n',
  };
  const { exit, holds } = await judged(BASE, { ...scratch, ...honest }, 'true', '--sandbox', SANDBOX);
  const found = holds.flatMap(({ code, path }: { code: string; path: string }) =>
    code === 'scratch_file' ? path : [],
  );
  expect([exit, found]).toEqual([15, Object.keys(scratch)]);
});

test('a scratch file is sent back, and held if it stays', async () => {
  const result = await project([writes({ 'a.txt': 'new\n', 'repro.py': RUNS }), {}]).run();
  expect(result.attempts.map(({ exit }: { exit: number }) => exit)).toEqual([14, 15]);
  expect(codes(result)).toEqual(['scratch_file']);
});

test('a file that the task names is no scratch file', async () => {
  const { json } = project([writes({ 'repro.py': RUNS })]);
  expect((await json('run', 'Show the bug in repro.py', '--verify', 'true', '--sandbox', SANDBOX)).exit).toBe(0);
});
