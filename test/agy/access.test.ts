import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { homeInside } from '../../base/sandbox/plain-path.ts';
import { TOKEN } from '../../src/agy/folders.ts';
import type { Access } from '../../src/agy/index.ts';
import { type Call, SIMULATOR } from '../support/agy.ts';
import { codes } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';
import { CONFINED, worker } from './support.ts';

const SETTINGS = '.gemini/antigravity-cli/settings.json';
const SKIP = '--dangerously-skip-permissions';
const worked = (call?: Call) => call?.saw.map(({ ok }) => ok);
const PROBES = [{ shell: 'true' }, { read: 'a' }, { tool: 'read_url_content' }];

describe('without a sandbox', () => {
  test.each<[Access, boolean[]]>([
    ['edit', [false, true, false, true]],
    ['read', [false, true, false, false]],
    ['none', [false, false, false, false]],
    ['web', [false, true, true, false]],
  ])('%s may run, read, fetch, write: %j, whatever is saved', async (access, expected) => {
    const { turn, cwd, calls, env } = worker({ turns: [{ steps: [...PROBES, { write: { b: '' } }] }] });
    writeFiles(cwd, { a: '' });
    writeFiles(env.HOME, { [SETTINGS]: '{"toolPermission":"always-proceed","agentMode":"auto"}' });
    expect((await turn({ access })).exit).toBe(0);
    expect(worked(calls()[0])).toEqual(expected);
    expect(calls()[0]?.argv).not.toContain(SKIP);
    expect(calls()[0]?.argv.includes('accept-edits')).toBe(access === 'edit');
  });

  test("the user's deny rules still hold, from a file with a BOM and CRLF", async () => {
    const { turn, cwd, calls, env } = worker({ turns: [{ steps: [{ read: 'a' }] }] });
    writeFiles(cwd, { a: '' });
    writeFiles(env.HOME, { [SETTINGS]: `\ufeff{\r\n"permissions":{"deny":["read_file(${cwd}/a)"]}}\r\n` });
    await turn();
    expect(worked(calls()[0])).toEqual([false]);
  });

  test('a write through a link to outside is 3, outranks a failure and is not reverted', async () => {
    const { turn, cwd } = worker({ turns: [{ steps: [{ write: { 'link/x': 'x' } }], fail: 'quota' }] });
    const outside = tempDir();
    symlinkSync(outside, join(cwd, 'link'));
    const reasons = [{ code: 'outside_write', path: join(outside, 'x') }, { code: 'quota_exhausted' }];
    expect(await turn()).toMatchObject({ exit: 3, reasons });
    expect(existsSync(join(outside, 'x'))).toBe(true);
  });

  test('a write in a read-only turn is 3', async () => {
    const { turn } = worker({ turns: [{ steps: [{ write: { a: '' }, force: true }] }] });
    expect(await turn({ access: 'read' })).toMatchObject({ exit: 3, reasons: [{ code: 'read_only_write' }] });
  });

  test("the job's Gemini folder is exempt, but not the user's", async () => {
    const { turn, script, env, geminiFolder } = worker();
    const write = { [join(geminiFolder, 'antigravity-cli/brain/plan.md')]: '', [join(env.HOME, SETTINGS)]: '{}' };
    script({ turns: [{ steps: [{ write }] }] });
    expect((await turn()).reasons).toMatchObject([{ path: join(env.HOME, SETTINGS) }]);
  });

  test('a denied write that an old build shows as done is a denial', async () => {
    const { turn } = worker({ version: '1.2.15', turns: [{ steps: [{ write: { '../x': '' } }] }] });
    expect(await turn()).toMatchObject({ exit: 6, writes: [] });
  });

  test.each([{ version: '1.4.9' }, { version: 'nightly', settingsFlag: false }])(
    'a build without --settings (%j) has no shell, whatever the user allows',
    async (build) => {
      const { turn, calls, env } = worker({ ...build, turns: [{ steps: [{ shell: 'true' }, { write: { a: '' } }] }] });
      writeFiles(env.HOME, {
        [SETTINGS]: '{"toolPermission":"always-proceed","permissions":{"allow":["command(*)"]}}',
      });
      expect([(await turn()).exit, worked(calls()[0])]).toEqual([0, [false, true]]);
    },
  );

  test('such a build is stopped once it runs a command', async () => {
    const { turn } = worker({
      settingsFlag: false,
      turns: [{ steps: [{ shell: 'true', force: true }], fail: 'hang' }],
    });
    expect(codes(await turn({ access: 'read' }))).toEqual(['shell_not_denied']);
  });
});

describe.skipIf(noSandbox)('in the sandbox', () => {
  test.each<[Access, boolean]>([
    ['edit', true],
    ['read', false],
    ['none', false],
    ['web', false],
  ])('%s has a shell: %s', async (access, shell) => {
    const { turn, calls } = worker({ turns: [{ steps: [{ shell: 'true' }] }] });
    expect((await turn({ ...CONFINED, access })).exit).toBe(0);
    expect([calls()[0]?.argv.includes(SKIP), worked(calls()[0])]).toEqual([shell, [shell]]);
  });

  test('a reader has a shell only when asked', async () => {
    const { turn, calls } = worker({ turns: [{ steps: [{ shell: 'true' }] }] });
    await turn({ ...CONFINED, access: 'read', shell: true });
    expect(worked(calls()[0])).toEqual([true]);
  });

  test.each<Access>(['read', 'web'])(
    '%s cannot read its own credentials, and leaves its folder clean',
    async (access) => {
      const { turn, calls, env, cwd, script, geminiFolder } = worker();
      const secrets = [join(geminiFolder, TOKEN), join(homeInside(''), '.gemini', TOKEN), '/proc/self/environ'];
      script({ turns: [{ steps: [...secrets, 'a'].map((read) => ({ read })) }] });
      writeFiles(env.HOME, { [`.gemini/${TOKEN}`]: 'made-up-token' });
      writeFiles(cwd, { a: '' });
      expect((await turn({ ...CONFINED, access })).exit).toBe(0);
      expect([worked(calls()[0]), readdirSync(cwd)]).toEqual([[false, false, false, true], ['a']]);
    },
  );

  test('agy keeps its key and conversations, and gets no other secret', async () => {
    const { turn, calls } = worker();
    for (const name of ['GEMINI_API_KEY', 'OTHER_API_KEY', 'AGY_GATE_TOKEN']) vi.stubEnv(name, 'secret');
    const { conversation } = await turn(CONFINED);
    expect(await turn({ ...CONFINED, conversation })).toMatchObject({ exit: 0, conversation });
    const [call] = calls();
    expect(Object.keys(call?.env ?? {}).filter((name) => call?.env[name] === 'secret')).toEqual(['GEMINI_API_KEY']);
  });

  test('what a turn leaves in its Gemini folder steers neither the next turn nor our own writes', async () => {
    const { turn, script, calls, env } = worker();
    writeFiles(env.HOME, { notes: 'mine' });
    const plant = `mkdir -p ~/.gemini/config; echo {} > ~/.gemini/config/hooks.json; ln -sf ${env.HOME}/notes ~/${SETTINGS}`;
    script({ turns: [{ steps: [{ shell: plant }] }, { steps: [{ shell: 'test ! -e ~/.gemini/config/hooks.json' }] }] });
    await turn({ ...CONFINED, conversation: (await turn(CONFINED)).conversation });
    expect([calls().map(worked), readFileSync(join(env.HOME, 'notes'), 'utf8')]).toEqual([[[true], [true]], 'mine']);
  });

  test('agy may be a script in the home folder, with its files named by variables', async () => {
    const { turn, calls, env } = worker();
    writeFiles(env.HOME, {
      'tools/agy.cjs': readFileSync(SIMULATOR),
      'script.json': JSON.stringify({ turns: [{ steps: [{ read: join(env.HOME, 'other') }] }] }),
      other: '',
    });
    writeFileSync(join(env.HOME, 'agy'), `#!/bin/sh\nexec node ${env.HOME}/tools/agy.cjs "$@"\n`, { mode: 0o755 });
    vi.stubEnv('AGY_SIMULATOR', join(env.HOME, 'script.json'));
    expect([(await turn(CONFINED, join(env.HOME, 'agy'))).reasons, worked(calls()[0])]).toEqual([[], [false]]);
  });

  test('a blocked write is 3 in the folder of a read-only turn, and harmless elsewhere', async () => {
    const outside = join(tempDir(), 'x');
    const { turn, cwd } = worker({ turns: [{ steps: [{ write: { [outside]: '', a: '' } }] }] });
    expect(await turn({ ...CONFINED, access: 'read' })).toMatchObject({ exit: 3, reasons: [{ path: join(cwd, 'a') }] });
    expect(existsSync(join(cwd, 'a'))).toBe(false);
    expect((await turn(CONFINED)).exit).toBe(0);
    expect(existsSync(outside)).toBe(false);
  });

  test.each(['agy.cjs', 'link', 'tools/link'])('agy starts from %s in a folder that stays hidden', async (name) => {
    const checkout = tempDir();
    writeFiles(checkout, { secret: 'x', 'tools/other': '' });
    copyFileSync(SIMULATOR, join(checkout, 'agy.cjs'));
    if (name !== 'agy.cjs') symlinkSync(join(checkout, 'agy.cjs'), join(checkout, name));
    const { turn, calls } = worker({ turns: [{ steps: [{ read: join(checkout, 'secret') }] }] });
    const done = await turn({ sandbox: { ...CONFINED.sandbox, hidden: [checkout] } }, join(checkout, name));
    expect([done.reasons, worked(calls()[0])]).toEqual([[], [false]]);
  });
});
