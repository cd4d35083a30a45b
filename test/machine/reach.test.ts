import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listener } from '../base/sandbox/support.ts';
import type { Step } from '../support/agy.ts';
import { project } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

/** A project whose worker takes these steps, and then makes an edit. */
function working(steps: (home: string) => Step[]) {
  const made = project([]);
  const home = made.agy.env.HOME;
  made.agy.script({ turns: [{ steps: [...steps(home), { write: { 'a.txt': 'new\n' } }] }] });
  return { ...made, home, saw: () => made.agy.calls().at(-1)?.saw.slice(0, -1) ?? [] };
}

describe.skipIf(noSandbox)('a worker', () => {
  test.skipIf(process.platform !== 'linux')("reaches the user's services only with --network", async () => {
    const { url, requests } = await listener();
    const { run } = working(() => [{ shell: `curl -s ${url}/direct; curl -s --noproxy '' ${url}/proxied` }]);
    expect([(await run()).exit, requests]).toEqual([0, []]);
    expect([(await run('--network')).exit, requests[0]]).toEqual([0, '/direct']);
  });

  test("reaches the user's model gateway, and has a loopback for its own tests", async () => {
    const gateway = await listener();
    const serve = `node -e 's = http.createServer((_, r) => r.end("own")).listen(0, async () => {
      console.log(await (await fetch("http://localhost:" + s.address().port)).text()); process.exit() })'`;
    const { run, options, saw } = working(() => [{ shell: 'curl -s $GOOGLE_GEMINI_BASE_URL' }, { shell: serve }]);
    options.env.GOOGLE_GEMINI_BASE_URL = gateway.url;
    await run();
    expect(saw().map(({ output }) => output)).toEqual(['reached', expect.stringContaining('own')]);
  });

  test("reads no other project, X cookie or conversation of the user's", async () => {
    const secrets = ['code/other/a', '.Xauthority', '.gemini/antigravity-cli/conversations/old.json'];
    const { run, home, saw } = working((home) =>
      secrets.flatMap((path) => [{ read: join(home, path) }, { shell: `cat ~/${path}` }]),
    );
    writeFiles(home, Object.fromEntries(secrets.map((path) => [path, 'canary'])));
    expect((await run()).exit).toBe(0);
    expect(saw().map(({ ok }) => ok)).toEqual(Array(6).fill(false));
  });

  test("leaves nothing in the user's Gemini folder, or for the next job", async () => {
    const plant = (home: string) => ({
      shell: `mkdir -p ${home}/.gemini/config/projects && cd "$_" && ls; touch ${home}/.gemini/config/projects/a`,
    });
    const { run, home, saw } = working((home) => [{ shell: 'ls ~/.gemini/config/projects' }, plant('~'), plant(home)]);
    writeFiles(home, { '.gemini/antigravity-cli/settings.json': '{}' });
    await run();
    await run();
    expect(saw().map(({ ok }) => ok)).toEqual([false, true, false]);
    expect(readdirSync(join(home, '.gemini'), { recursive: true })).toHaveLength(2);
  });

  test("has the user's model, provider and deny rules, and nothing that they allow", async () => {
    const { run, home, agy, saw } = working(() => [{ shell: 'git push' }]);
    const permissions = { allow: ['command(*)'], deny: ['command(git push)'] };
    const settings = { model: 'mine', modelProvider: 'gemini', enableTerminalSandbox: true, permissions };
    writeFiles(home, { '.gemini/antigravity-cli/settings.json': JSON.stringify(settings) });
    await run();
    expect(agy.calls()[0]?.settings).toEqual({
      ...settings,
      agentMode: '',
      enableTerminalSandbox: false,
      permissions: { deny: permissions.deny },
    });
    expect(saw()[0]?.output).toContain('deny rule');
  });

  test.skipIf(process.platform !== 'linux')('sees a plain path, and the version file that git ignores', async () => {
    const { run, options, repo } = project([{ steps: [{ write: { 'a.txt': 'new\n' } }] }], {
      'a.txt': '',
      '.gitignore': '.python-version',
    });
    options.env.AGY_GATE_HOME = join(tempDir(), '.local/my state');
    repo.write({ '.python-version': '3.99' });
    const result = await run(
      '--verify',
      'grep new a.txt && ! pwd -P | grep -E " |/\\." && grep 3.99 ../.python-version',
    );
    expect(result.reasons).toEqual([]);
  });
});

test("transfer leaves a conversation in the user's own agy, and other tasks leave nothing", async () => {
  const { json, agy } = project([{ text: 'Understood.' }]);
  const sandbox = noSandbox ? 'off' : 'on';
  await json('ask', 'Why?', '--sandbox', sandbox);
  expect(existsSync(join(agy.env.HOME, '.gemini'))).toBe(false);
  const { conversation_id } = await json('transfer', 'The brief', '--sandbox', sandbox);
  const kept = join(agy.env.HOME, `.gemini/antigravity-cli/conversations/${conversation_id}.json`);
  expect(readFileSync(kept, 'utf8')).toContain('The brief');
  expect(agy.calls().map(({ tools }) => tools)).toEqual([[], undefined]);
});
