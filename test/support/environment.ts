import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { removeTree } from '../../base/files.ts';
import { FAMILY_VARIABLE, killFamily } from '../../base/process/family.ts';

// Each test file gets a home and a temporary folder of its own, so no test sees or changes the user's.
const original = { ...process.env };
const root = realpathSync(mkdtempSync(join(tmpdir(), 'agy-gate-test-')));
for (const folder of ['home', 'tmp']) mkdirSync(join(root, folder));
writeFileSync(
  join(root, 'home/.gitconfig'),
  '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
);
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|XDG_|AGY_|GITHUB_|CODEX_|npm_|FORCE_COLOR|NODE_EXTRA_CA_CERTS)/.test(name)) delete process.env[name];
}
Object.assign(process.env, { HOME: join(root, 'home'), TMPDIR: join(root, 'tmp'), GIT_CONFIG_NOSYSTEM: '1' });
const mark = randomUUID();
process.env[FAMILY_VARIABLE] = mark;

afterAll(() => {
  // A test that failed may have left a background job running.
  killFamily({ mark });
  Object.assign(process.env, original, { TMPDIR: original.TMPDIR ?? '/tmp' });
  removeTree(root);
});
