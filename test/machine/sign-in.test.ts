import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { geminiFolderIn, TOKEN } from '../../src/agy/folders.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';
import { atTerminal } from './support.ts';

const SECRET = 'made-up-refresh-0123456789abcdef';
const TOKEN_TEXT = JSON.stringify({ token: { refresh_token: SECRET } });
const EDIT = writes({ 'a.txt': 'new\n' });
const signedOut = (turns = [EDIT]) => project(turns, undefined, { needsSignIn: true });

describe.skipIf(noSandbox || process.platform !== 'linux')('signing in', () => {
  test('doctor, models and a job name login; after it they work, and after --logout they do not', async () => {
    const { json, run, options, agy } = signedOut();
    const advice = expect.arrayContaining([
      expect.objectContaining({ message: expect.stringContaining('agy-gate login') }),
    ]);
    expect([await json('doctor'), await json('models'), await run()]).toMatchObject(
      [2, 18, 18].map((exit) => ({ exit, reasons: advice })),
    );
    expect((await atTerminal(['login'], options, { 'Signed in.': '/exit' })).exitCode).toBe(0);
    expect([(await json('quota')).exit, (await run()).exit]).toEqual([0, 0]);
    expect(existsSync(join(agy.env.HOME, '.gemini'))).toBe(false);
    await json('login', '--logout');
    expect((await run()).exit).toBe(18);
  });

  test('login without a sign-in fails', async () => {
    expect(codes(await signedOut().json('login'))).toEqual(['signed_out']);
  });

  test('on a terminal, a job offers to sign in and carries on', async () => {
    const { runArgs, options } = signedOut();
    expect((await atTerminal(runArgs([]), options, { '[Y/n]': 'n' })).exitCode).toBe(18);
    const { exitCode, stdout } = await atTerminal(runArgs([]), options, { '[Y/n]': '', 'Signed in.': '/exit' });
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining('PASSED')]);
  });

  test('a token file carries over, reaches no record, and goes when its source does', async () => {
    const steps = [{ shell: `cat ~/.gemini/${TOKEN} | tee ~/.gemini/kept` }, ...(EDIT.steps ?? [])];
    const { run, json, agy } = signedOut([{ steps, envelope: { summary: SECRET } }]);
    writeFiles(agy.env.HOME, { [`.gemini/${TOKEN}`]: TOKEN_TEXT });
    const { exit, job } = await run();
    expect([exit, agy.calls()[0]?.saw[0]?.ok]).toEqual([0, true]);
    expect((await execa('grep', ['-rl', SECRET, agy.env.AGY_GATE_HOME], { reject: false })).stdout).toBe('');

    // As a turn that was killed leaves it.
    const folder = geminiFolderIn(join(agy.env.AGY_GATE_HOME, 'jobs', job));
    writeFiles(folder, { [TOKEN]: TOKEN_TEXT });
    rmSync(join(agy.env.HOME, '.gemini', TOKEN));
    expect([(await json('models')).exit, existsSync(join(folder, TOKEN))]).toEqual([18, false]);
  });

  test('Google Cloud credentials carry over only when agy uses them, and their neighbours never', async () => {
    const { run, agy, options } = project([]);
    const gcloud = join(agy.env.HOME, '.config/gcloud');
    writeFiles(gcloud, { 'application_default_credentials.json': TOKEN_TEXT, 'credentials.db': 'canary' });
    const reads = ['application_default_credentials.json', 'credentials.db'].map((name) => ({
      read: join(gcloud, name),
    }));
    agy.script({ turns: [{ steps: [...reads, ...(EDIT.steps ?? [])] }] });
    await run();
    options.env.AGY_ADC_AUTH = 'true';
    await run();
    expect(agy.calls().map(({ saw }) => saw.map(({ ok }) => ok))).toEqual([
      [false, false, true],
      [true, false, true],
    ]);
  });

  test("a job whose conversation is in the user's folder, as 0.1.0 left it, continues", async () => {
    const { run, json, agy } = project([EDIT, writes({ 'b.txt': '' })]);
    const { job, conversation_id } = await run();
    const folder = geminiFolderIn(join(agy.env.AGY_GATE_HOME, 'jobs', job));
    cpSync(folder, join(agy.env.HOME, '.gemini'), { recursive: true });
    rmSync(folder, { recursive: true });
    expect(await json('continue', job, 'Add b')).toMatchObject({ exit: 0, conversation_id });
  });
});
