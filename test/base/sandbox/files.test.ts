import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runProcess } from '../../../base/process/run.ts';
import { confined } from '../../../base/sandbox/confine.ts';
import { hiddenPathAdvice } from '../../../base/sandbox/denied.ts';
import { withheldVariables } from '../../../base/sandbox/environment.ts';
import { pathInside } from '../../../base/sandbox/plain-path.ts';
import { tempDir, writeFiles } from '../../support/repo.ts';
import { noSandbox } from '../../support/sandbox.ts';
import { homeWith, inside, setEnv } from './support.ts';

const says = (word: string) => `#!/bin/sh\necho ${word}\n`;
const onPath = (...folders: string[]) => setEnv({ PATH: [...folders, process.env.PATH].join(':') });
const reading = (...paths: string[]) => `cat ${paths.join(' ')} 2>/dev/null`;

describe.skipIf(noSandbox)('the sandbox', () => {
  test('lets a command write in its folder, home and temporary folder, and nowhere else', async () => {
    const [home, cwd, outside] = [homeWith({}), tempDir(), tempDir()];
    const run = await inside(`touch here ~/a "$TMPDIR/b" && ! touch ${outside}/c && ! touch ${home}/d`, {}, {}, cwd);
    expect(run.exit).toBe(0);
    expect([join(cwd, 'here'), join(home, 'a'), join(outside, 'c')].map(existsSync)).toEqual([true, false, false]);
  });

  test('hides the home folder, by any name, but for what the user shows', async () => {
    const home = homeWith({ 'other/a': 'canary', '.Xauthority': 'canary', '.tool/a': 'canary', 'data/a': 'shown' });
    setEnv({ XAUTHORITY: `${home}/.Xauthority`, PROJECT: `${home}/other` });
    const all = ['~', home].flatMap((root) => [`${root}/*/a`, `${root}/.Xauthority`, `${root}/.tool/a`]);
    expect((await inside(reading(...all), { readable: [join(home, 'data')] })).output).toBe('shownshown');
  });

  test('keeps credentials hidden in a folder that is shown, also where a variable has moved them', async () => {
    const moved = tempDir();
    const home = homeWith({ '.ssh/id': 'canary', a: 'shown' });
    writeFiles(moved, { 'gh/hosts.yml': 'canary' });
    setEnv({ XDG_CONFIG_HOME: moved });
    const command = reading('~/.ssh/id', `${home}/.ssh/id`, `${moved}/gh/hosts.yml`, '~/a');
    expect((await inside(command, { readable: [home, moved] })).output).toBe('shown');
  });

  test('hides a named folder, but for what is shown inside it', async () => {
    const checkout = tempDir();
    writeFiles(checkout, { file: 'canary', '.git/HEAD': 'head' });
    const policy = { hidden: [checkout], readable: [join(checkout, '.git')] };
    expect((await inside(reading(`${checkout}/file`, `${checkout}/.git/HEAD`), policy)).output).toBe('head');
  });

  test('shows a toolchain through the links on PATH, without its credentials', async () => {
    const home = homeWith({
      'opt/v9/bin/node': '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../lib/name"\n',
      'opt/v9/lib/name': 'mine ',
      'opt/v9/etc/npmrc': 'canary',
      '.pythons/3.99/bin/python': says('python'),
      '.local/bin/.keep': '',
      '.local/share/diary/a': 'canary',
    });
    const session = tempDir();
    symlinkSync(join(home, 'opt/v9'), join(session, 'shell-1'));
    symlinkSync('../../.pythons/3.99/bin/python', join(home, '.local/bin/python'));
    onPath(join(session, 'shell-1/bin'), join(home, '.local/bin'));
    const command = `node; python; ${reading(`${home}/opt/v9/etc/npmrc`, `${home}/.local/share/diary/a`)}`;
    expect((await inside(command)).output).toBe('mine python\n');
  });

  test('takes neither the home folder nor a project for a toolchain', async () => {
    const home = homeWith({
      ...{ 'bin/one': says('1'), two: says('2'), 'app/bin/three': says('3') },
      ...{ 'lib/a': 'canary', 'app/lib/a': 'canary', 'app/.git/a': 'canary', a: 'canary' },
    });
    onPath(join(home, 'bin'), home, join(home, 'app/bin'));
    const run = await inside(`one; two; three; cd ${home}; ${reading('a', 'lib/a', 'app/lib/a', 'app/.git/a')}`);
    expect(run.output).toBe('1\n2\n3\n');
  });

  test('is not led to hidden files by links in the workspace', async () => {
    const [home, cwd] = [homeWith({ 'other/a': 'canary' }), tempDir()];
    symlinkSync(join(home, 'other'), join(cwd, '.venv'));
    const env = {
      VIRTUAL_ENV: join(cwd, '.venv'),
      DATA: join(cwd, '.venv/a'),
      PATH: `${cwd}/.venv:${process.env.PATH}`,
    };
    expect((await inside(reading('.venv/a'), {}, env, cwd)).output).toBe('');
  });

  test('names a hidden path that broke a command, unless it is missing or a credential', async () => {
    const home = homeWith({ 'my data/a.txt': '', '.ssh/id': '' });
    const advice = async (path: string) =>
      hiddenPathAdvice((await inside(`cat ${path}`)).output, { writable: [], network: false });
    expect(await advice('~/"my data/a.txt"')).toMatchObject({
      path: join(home, 'my data/a.txt'),
      message: expect.stringContaining('sandbox_read'),
    });
    expect([await advice('~/absent'), await advice('~/.ssh/id')]).toEqual([undefined, undefined]);
  });

  test.skipIf(process.platform !== 'linux')('shows a workspace at a plain path, under the same rules', async () => {
    const [workspace, sibling] = [join(tempDir(), '.state/my app'), tempDir()];
    mkdirSync(workspace, { recursive: true });
    writeFiles(workspace, { '.git': 'link' });
    writeFiles(sibling, { 'lib/a': 'sibling' });
    const policy = { workspace, readable: [join(workspace, '.git')], beside: [join(sibling, 'lib')] };
    const run = await inside(
      'pwd -P; touch made; { echo > .git; } 2>/dev/null; cat .git ../lib/a',
      policy,
      {},
      workspace,
    );
    expect(run.output).toBe(`${pathInside(workspace)}\nlinksibling`);
    expect([/\s|\/\./.test(pathInside(workspace)), existsSync(join(workspace, 'made'))]).toEqual([false, true]);
  });

  test('refuses a socket in the home folder, unless the user shows it', async () => {
    const socket = join(homeWith({}), 's');
    const server = createServer((client) => client.end());
    await new Promise((resolve) => server.listen(socket, () => resolve(0)));
    onTestFinished(() => void server.close());
    const connect = `node -e 'net.connect("${socket}")'`;
    expect((await inside(connect)).exit).not.toBe(0);
    expect((await inside(connect, { readable: [socket] })).exit).toBe(0);
  });

  test.skipIf(process.platform !== 'linux')('starts although a socket goes while it does', async () => {
    const [shown, cwd] = [tempDir(), tempDir()];
    const server = createServer();
    await new Promise((resolve) => server.listen(join(shown, 's'), () => resolve(0)));
    const launch = { argv: ['sh', '-c', 'echo ran >> log; exit 3'], cwd, env: process.env };
    const { exitCode } = await confined(launch, { writable: [cwd], readable: [shown], network: false }, (command) => {
      server.close();
      return runProcess(command);
    });
    expect([exitCode, readFileSync(join(cwd, 'log'), 'utf8')]).toEqual([3, 'ran\n']);
  });

  test('drops secret variables unless they are asked for', async () => {
    const env = {
      GH_TOKEN: 'a',
      NPM_TOKEN: 'a',
      DB: 'postgres://u:p@h/db',
      GEMINI_KEY: 'kept',
      PIP_INDEX_URL: 'http://u:p@h',
    };
    const policy = { writable: [], network: false, passEnv: ['GEMINI_*'] };
    const run = await inside(
      'echo $GH_TOKEN $NPM_TOKEN $DB $GEMINI_KEY $PIP_INDEX_URL',
      { passEnv: policy.passEnv },
      env,
    );
    expect(run.output).toBe('kept http://h\n');
    expect(withheldVariables(env, policy)).toEqual(['GH_TOKEN', 'NPM_TOKEN', 'DB']);
  });
});
