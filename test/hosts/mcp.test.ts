import { describe, expect, test } from 'vitest';
import { TEXT_TASKS } from '../../src/tasks/index.ts';
import type { ScriptedTurn } from '../support/agy.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { CART, finding, report } from '../support/review.ts';
import { noSandbox } from '../support/sandbox.ts';
import { connect } from './support.ts';

describe.skipIf(noSandbox)('the official MCP client', () => {
  test('carries an edit from run to discard', async () => {
    const { repo, options } = project([writes({ 'a.txt': 'new\n' }), writes({ 'b.txt': 'more\n' })]);
    const { call, finish, progress } = await connect(options);
    const { job, ...first } = await finish('run', { task: 'Change a', only: '*.txt', verify: 'grep new a.txt' });
    expect(first).toMatchObject({ exit: 0, verdict: 'passed', isError: false });
    expect(progress.length).toBeGreaterThan(0);
    expect(await finish('continue', { job, text: 'Add b' })).toMatchObject({ exit: 0 });
    expect((await call('result', { job })).report).toContain('A b.txt');
    expect((await call('diff', { job })).report).toContain('-old\n+new');
    expect((await call('status')).jobs).toEqual([{ job, state: 'passed' }]);
    expect(repo.read('a.txt')).toBe('old\n');
    await call('apply', { job });
    expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['new\n', 'more\n']);
    await call('discard', { job });
    expect(codes(await call('status', { job }))).toEqual(['unknown_job']);
  });

  test('judges, rechecks and lands, but lifts no hold', async () => {
    const { repo, options } = project([writes({ 'a.txt': 'new\n' })]);
    const { call, client, finish } = await connect(options);
    const { job } = await finish('run', { task: 'Change a', only: 'src/', verify: 'true', repairs: 0 });
    expect(await finish('recheck', { job, only: 'a.txt' })).toMatchObject({ exit: 0 });
    repo.commit({ 'b.txt': 'b\n' });
    const { branch } = await call('land', { job });
    const held = await finish('judge', { ref: branch, verify: 'false', protect: 'a.txt' });
    expect(held).toMatchObject({
      exit: 14,
      holds: [{ path: 'a.txt' }],
      report: expect.stringMatching(/Held +! a.txt/),
    });
    expect(codes(await call('recheck', { job: held.job, unprotect: 'a.txt' }))).toEqual(['bad_request']);
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('approve');
  });

  test('a job outlives its server, is no pass while it runs, and can be cancelled and resumed', async () => {
    const { agy, options } = project([{ fail: 'hang' }]);
    const first = await connect(options);
    const { job } = await first.call('run', { task: 'Change a', verify: 'true' });
    await first.client.close();
    const { call, finish } = await connect(options);
    await expect.poll(() => agy.calls()).toHaveLength(1);
    expect(await call('wait', { job, timeout: '100ms' })).toMatchObject({ exit: 4, state: 'running' });
    expect(await call('cancel', { job })).toMatchObject({ exit: 0, state: 'cancelled' });
    agy.script({ turns: [writes({ 'a.txt': 'new\n' })] });
    expect(await finish('resume', { job })).toMatchObject({ exit: 0 });
  });

  test('reads a long diff in pages that lose nothing, and cannot apply rejected work', async () => {
    const lines = Array.from({ length: 3000 }, (_, line) => `line number ${line}\n`);
    const { repo, options } = project([writes({ 'a.txt': lines.join('') })]);
    const { call, finish } = await connect(options);
    const { job, exit } = await finish('run', { task: 'Change a', verify: 'false', repairs: 0 });
    expect(exit).toBe(14);
    const pages: string[] = [];
    for (let offset: unknown = 0; offset !== undefined; ) {
      const reply = await call('diff', { job, offset });
      pages.push(reply.report.replace(/\n\[Cut at .*$/, ''));
      offset = reply.next_offset;
    }
    expect(pages).toHaveLength(3);
    expect(pages.join('')).toContain(`+${lines.join('+')}`);
    expect(await call('apply', { job })).toMatchObject({ exit: 14, isError: true });
    expect(codes(await call('apply', { job, unverified: true }))).toEqual(['bad_request']);
    expect(repo.read('a.txt')).toBe('old\n');
  });

  test('reviews and explores', async () => {
    const { repo, agy, options } = project([{ structured: report([finding()]) }]);
    const { call, finish } = await connect(options);
    expect(await call('review')).toMatchObject({ exit: 0, report: expect.stringContaining('Nothing to review') });
    repo.write({ 'cart.js': CART });
    expect(await finish('review')).toMatchObject({ exit: 10, report: expect.stringContaining('cart.js:3') });
    const claims = [{ claim: 'It adds a quarter.', file: 'cart.js', line: 4, quote: 'sum += items[i].price * 1.25;' }];
    agy.script({ turns: [{ structured: { answer: 'In total().', claims, open_questions: [] } }] });
    const answer = await finish('explore', { question: 'Where is tax added?' });
    expect(answer).toMatchObject({ exit: 0, report: expect.stringContaining('In total().') });
  });

  test('runs a fleet from data and from a file, and cancels one', async () => {
    const turns = ['a', 'b'].map((name) => ({ when: `Write ${name}`, ...writes({ [`${name}.txt`]: 'new\n' }) }));
    const { repo, options } = project([...turns, { when: 'Never end', fail: 'hang' }]);
    const { call, finish, progress } = await connect(options);
    const jobs = ['a', 'b'].map((id) => ({ id, task: `Write ${id}` }));
    const ended = await finish('fleet', { jobs, verify: 'true', combine: true });
    expect(ended).toMatchObject({ exit: 0, state: 'passed', report: expect.stringContaining('2 of 2 lanes passed') });
    expect(progress).toContain('0 of 2 lanes have ended');
    await call('apply', { job: ended.combined });
    expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['new\n', 'new\n']);

    repo.write({ 'fleet.yaml': 'verify: "true"\njobs:\n  - task: Never end\n' });
    const { job } = await call('fleet', { file: 'fleet.yaml' });
    expect(await call('result', { job })).toMatchObject({ exit: 4, state: 'running' });
    expect(await call('cancel', { job })).toMatchObject({ exit: 0, state: 'cancelled' });
  });

  test('runs each text task', async () => {
    const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
    const source = { title: 'Locks', url: 'https://example.com/locks' };
    const steps = [{ tool: 'search_web', parameters: {}, output: source.url }];
    const findings = [{ claim: 'It locks', sources: [source.url] }];
    const sourced = { summary: 'Answered.', findings, disagreements: [], caveats: [], sources: [source] };
    const calls: Record<string, [Record<string, unknown>, ScriptedTurn]> = {
      ask: [{ question: 'Why?', input: 'a.txt' }, { text: 'Answered.' }],
      translate: [{ text: 'Beantwortet.', to: 'English' }, { text: 'Answered.' }],
      search: [
        { query: 'Locks?' },
        { steps, text: `Answered. ${source.url}`, structured: { answer: 'Answered.', sources: [source] } },
      ],
      research: [{ topic: 'Locks' }, { steps, structured: sourced }],
      vision: [{ question: 'What?', images: ['dot.png'] }, { text: 'Answered.' }],
      image: [
        { description: 'A dot' },
        { steps: [{ artifact: { 'Answered.png': png }, base64: true }], structured: { file: 'Answered.png' } },
      ],
      transfer: [{ brief: 'Carry on' }, { text: 'Answered.' }],
    };
    expect(Object.keys(calls).sort()).toEqual(TEXT_TASKS.map(({ name }) => name).sort());
    const { agy, options } = project([], { 'a.txt': 'old\n', 'dot.png': Buffer.from(png, 'base64') });
    const { finish } = await connect(options);
    for (const [name, [request, turn]] of Object.entries(calls)) {
      agy.script({ turns: [turn] });
      expect(await finish(name, request), name).toMatchObject({
        exit: 0,
        report: expect.stringContaining('Answered.'),
      });
    }
  });

  test('asks about the account and the machine', async () => {
    const { call } = await connect(project([], undefined, { models: ['quick'], quota: { 'gemini-5h': 0.25 } }).options);
    expect((await call('models')).report).toContain('quick');
    expect((await call('quota')).report).toContain('25%');
    expect(await call('doctor')).toMatchObject({ exit: 0, report: expect.stringContaining('sandbox') });
  });
});
