import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TOOLS } from '../../src/hosts/tools/index.ts';
import { parametersOf } from '../../src/hosts/tools/tool.ts';
import { cliJson, codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { createRepo, tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';
import { connect } from './support.ts';

const TASK = { task: 'Change a', verify: 'true' };

test('no tool offers a way to loosen the sandbox, and none that reaches Google claims otherwise', async () => {
  const { client, call } = await connect(project([]).options);
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools)).not.toMatch(/"(sandbox\w*|network|copy|pass_env|output|unverified|approve)":/);
  const closed = tools.filter(({ annotations }) => !annotations?.openWorldHint).map(({ name }) => name);
  expect(closed.sort()).toEqual(['apply', 'cancel', 'diff', 'discard', 'land', 'result', 'status', 'wait']);
  const destructive = tools.filter(({ annotations }) => annotations?.destructiveHint).map(({ name }) => name);
  expect(destructive).toEqual(['apply', 'discard']);
  for (const loosening of [{ sandbox: 'off' }, { network: true }, { copy: '.env' }]) {
    expect(await call('run', { ...TASK, ...loosening })).toMatchObject({ exit: 64, isError: true });
    expect(await call('fleet', { jobs: [{ ...TASK, ...loosening }] })).toMatchObject({ exit: 64, isError: true });
  }
});

// Tools take their arguments from the library's schemas. A new one must be judged before an agent gets it.
test('every argument is known to be harmless, or is checked against the workspace', () => {
  const checked = 'repo job file holdout previous files input images reference glossary persona';
  const harmless = `task base only allow protect unprotect verify setup prove repairs verify_timeout model effort
    fallback_model timeout idle_timeout profile context uncommitted staged commit paths symbol text name lang start_line
    agentic focus adversarial security models fail_on max_parts question mode each combine concurrency jobs offset
    attempt stat schema to from variant tone audience notes keep strict query topic description brief
    review services allow_dependency withhold_env results known_failures probe_time ref reproduce onto branch subject`;
  const known = `${checked} ${harmless}`.split(/\s+/);
  const taken = TOOLS.flatMap((tool) => Object.keys(parametersOf(tool).properties ?? {}));
  expect(taken.filter((name) => !known.includes(name))).toEqual([]);
});

test('paths outside the workspace are refused, also behind a link', async () => {
  const { repo, agy, options } = project([], {
    '.gitignore': 'link\n',
    'copies.yaml': JSON.stringify({ jobs: [{ ...TASK, copy: 'link' }] }),
  });
  const other = createRepo();
  symlinkSync(other.root, join(repo.root, 'link'));
  const { call } = await connect(options);
  const refusals = [
    await call('run', { ...TASK, repo: other.root }),
    await call('run', { ...TASK, holdout: 'link' }),
    await call('explore', { repo: 'link' }),
    await call('review', { previous: 'link/README.md' }),
    await call('review', { files: [join(other.root, 'README.md')] }),
    await call('fleet', { file: 'link/README.md' }),
    await call('fleet', { file: 'copies.yaml' }),
    await call('ask', { question: 'What?', input: ['link/README.md'] }),
    await call('translate', { text: 'a', to: 'de', glossary: 'link/README.md' }),
    await call('vision', { question: 'What?', images: ['link/README.md'] }),
    await call('image', { description: 'A dot', reference: ['link/README.md'] }),
  ];
  repo.write({ '.agy-gate.yaml': 'copy: link\n' });
  refusals.push(await call('run', TASK));
  expect(refusals.map(codes)).toEqual(refusals.map(() => ['outside_workspace']));
  const persona = 'link/README.md';
  repo.write({ 'cast.yaml': JSON.stringify({ jobs: [{ ...TASK, persona }] }) });
  const paths = [
    await call('explore', { persona }),
    await call('fleet', { file: 'cast.yaml' }),
    await call('ask', { question: 'What?', schema: persona }),
  ];
  expect(paths.map(codes)).toEqual(paths.map(() => ['bad_request']));
  expect(agy.calls()).toEqual([]);
});

test("the workspace is --root, or else the client's roots, and never the home folder by default", async () => {
  const { repo, options } = project([]);
  const cwd = options.env.HOME as string;
  const reviewWith = async (launch: object) =>
    codes(await (await connect({ ...options, cwd, ...launch })).call('review', { repo: repo.root }));
  expect(await reviewWith({ cwd: '/' })).toEqual(['outside_workspace']);
  expect(await reviewWith({ roots: [repo.root] })).toEqual([]);
  expect(await reviewWith({ flags: ['--root', repo.root] })).toEqual([]);
  expect(await reviewWith({ flags: ['--root', tempDir()], roots: [repo.root] })).toEqual(['outside_workspace']);
});

test('a repository inside the workspace is used only if it names no filter of its own', async () => {
  const { repo, options } = project([]);
  repo.sh('git init -q inner && git -C inner commit -q --allow-empty -m start');
  const { call } = await connect(options);
  expect((await call('review', { repo: 'inner' })).exit).toBe(0);
  repo.sh('git -C inner config filter.own.clean cat');
  expect(codes(await call('review', { repo: 'inner' }))).toEqual(['untrusted_repository']);
});

describe.skipIf(noSandbox)('with jobs', () => {
  test("commands stay confined when the user's configuration turns the sandbox off", async () => {
    const { options, json } = project([writes({ 'a.txt': 'new\n' })]);
    const config = tempDir();
    options.env.XDG_CONFIG_HOME = config;
    writeFiles(config, { 'agy-gate/config.yaml': 'sandbox: off\n' });
    const touch = (name: string) => `touch ${join(config, name)} || true`;
    const { call, finish } = await connect(options);
    expect(await finish('run', { ...TASK, setup: touch('setup'), verify: touch('verify') })).toMatchObject({ exit: 0 });
    expect(await finish('fleet', { jobs: [{ ...TASK, verify: touch('lane') }] })).toMatchObject({ exit: 0 });
    const { job } = await json('run', 'Change a', '--verify', touch('by-hand'));
    expect(['setup', 'verify', 'lane', 'by-hand'].filter((name) => existsSync(join(config, name)))).toEqual([
      'by-hand',
    ]);
    expect(codes(await call('continue', { job, text: 'More' }))).toEqual(['unconfined_job']);
  });

  test("apply writes neither a host's settings nor outside the workspace, and other projects' jobs are hidden", async () => {
    const { repo, agy, options, run } = project([writes({ '.codex/config.toml': '' })], { 'part/a.txt': 'old\n' });
    const settings = await run('--unprotect', '**');
    agy.script({ turns: [writes({ 'b.txt': 'new\n' })] });
    const above = await run();
    expect([settings.exit, above.exit]).toEqual([0, 0]);
    expect(codes(await (await connect(options)).call('apply', { job: settings.job }))).toEqual(['host_settings']);
    const inPart = await connect({ ...options, cwd: join(repo.root, 'part') });
    expect(codes(await inPart.call('apply', { job: above.job }))).toEqual(['outside_workspace']);
    expect(repo.git('status', '--porcelain')).toBe('');

    const elsewhere = await connect({ ...options, cwd: createRepo().root });
    expect((await elsewhere.call('status')).jobs).toEqual([]);
    expect(codes(await elsewhere.call('discard', { job: above.job }))).toEqual(['outside_workspace']);
  });

  test('a text job from a folder outside any repository is hidden too', async () => {
    const { options } = project([{ text: 'Private.' }]);
    const cwd = tempDir();
    const { job } = await cliJson(['ask', 'Why?'], { ...options, cwd });
    expect(codes(await (await connect(options)).call('result', { job }))).toEqual(['outside_workspace']);
    expect((await (await connect({ ...options, cwd })).call('result', { job })).exit).toBe(0);
  });

  test('a follow-up cannot rewrite a file that the user had written outside the workspace', async () => {
    const { options, json } = project([{ text: 'Answered.' }]);
    const { job } = await json('ask', 'Why?', '--output', join(tempDir(), 'answer.md'), '--force');
    expect(codes(await (await connect(options)).call('continue', { job, text: 'More' }))).toEqual([
      'outside_workspace',
    ]);
  });
});
