import { describe, expect, test } from 'vitest';
import { project, writes } from '../support/job.ts';
import { noSandbox } from '../support/sandbox.ts';

describe.skipIf(noSandbox)("what the base's setup left in the home folder", () => {
  const FLAGS = ['--setup', 'sh setup.sh', '--probe-time', '0'];

  test('is gone for a candidate whose setup no longer puts it there, however it is spelt', async () => {
    const setup = 'for name in $(cat tools); do touch ~/$name "$HOME/$name.too"; done';
    const turns = ['kept', 'kept needed more'].map((tools) => writes({ tools }));
    const { run } = project(turns, { 'setup.sh': setup, tools: 'kept needed' });
    const { attempts } = await run(...FLAGS, '--verify', 'ls ~/kept && { ls ~/needed || ls $HOME/needed.too; }');
    expect(attempts).toMatchObject([{ exit: 14 }, { exit: 0 }]);
  });

  test('is gone for a later base, apart from its downloads', async () => {
    const setup = 'mkdir -p ~/.cache/pip; touch ~/tool ~/.cache/pip/package';
    const { repo, run } = project([writes({ 'a.txt': '' })], { 'setup.sh': setup });
    await run(...FLAGS, '--verify', 'true');
    repo.commit({ 'setup.sh': 'ls ~/.cache/pip/package && test ! -e ~/tool' });
    expect((await run(...FLAGS, '--verify', 'test ! -e ~/tool')).exit).toBe(0);
  });
});
