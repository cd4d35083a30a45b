import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../../support/job.ts';

const page = readFileSync(new URL('../../../docs/reference/environment.md', import.meta.url), 'utf8');
const example = /```yaml\n(services:.*?)```/s.exec(page)?.[1] ?? '';

test("the documentation's Redis and Postgres start empty for the worker and for each verifier", async () => {
  const use = "test $(redis-cli incr n) = 1 && redis-cli save && psql -h 127.0.0.1 -U postgres -c 'create table t ()'";
  const { agy, run } = project([{ steps: [{ shell: use }, { write: { 'a.txt': '' } }] }], {
    '.agy-gate.yaml': example,
  });
  const { exit, reasons } = await run('--verify', use, '--verify', `${use} && true`);
  expect([exit, reasons, agy.calls()[0].saw[0].output]).toEqual([0, [], 'OK\nCREATE TABLE\n']);
});
