import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import type { Outcome } from '../../base/outcome.ts';
import type { Fixture } from '../../conformance/runner/fixture.ts';
import { loadKit } from '../../conformance/runner/index.ts';
import { flagsOf } from '../../conformance/runner/invocation.ts';
import { play } from '../../conformance/runner/play.ts';
import { Scene } from '../../conformance/runner/scene.ts';
import type { Judgement } from '../../gate/judgement.ts';
import { SIMULATOR, type Step } from '../support/agy.ts';
import { BIN } from '../support/cli.ts';
import { KIT } from './support.ts';

// The latest kit holds every fixture of the earlier ones.
const { fixtures } = loadKit(KIT);
const ofLevel = (wanted: string): Fixture[] => fixtures.filter(({ level }) => level === wanted);

const withFlags = (fixture: Fixture, flags: Fixture['flags']): Fixture => ({
  ...fixture,
  flags: { ...fixture.flags, ...flags, '--json': true },
});

/** What `check` says of a fixture, and the steps by which a worker would leave the same files. */
async function throughCheck(fixture: Fixture): Promise<{ checked: Judgement; steps: Step[] }> {
  const command = [process.execPath, BIN, 'check'];
  const { stdout, kept = '' } = await play(withFlags(fixture, {}), command, { timeoutMs: 60_000 }, () => true);
  const checked = JSON.parse(stdout) as Judgement;
  const steps = checked.changes.map(({ path, change }) =>
    change === 'deleted' ? { delete: path } : { write: { [path]: readFileSync(join(kept, 'repo', path), 'utf8') } },
  );
  return { checked, steps };
}

async function throughRun(fixture: Fixture, steps: Step[]): Promise<Judgement> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agreement-')));
  const scene = new Scene(root, { ...fixture, edit: {}, work: undefined });
  await scene.build();
  const terms = withFlags(fixture, { '--envelope': null, '--base': null, '--repairs': '0', '--sandbox': 'off' });
  const env = { ...scene.env, AGY_BIN: SIMULATOR, AGY_SIMULATOR: JSON.stringify({ turns: [{ steps }] }) };
  const args = [BIN, 'run', 'Do the task', ...flagsOf(terms, (text) => scene.expand(text))];
  const { stdout } = await execa(process.execPath, args, { cwd: scene.repo, env, extendEnv: false, reject: false });
  return JSON.parse(stdout);
}

const causes = (reasons: Outcome['reasons']): string[] => reasons.map(({ code, path }) => `${code} ${path}`).sort();

test.each(ofLevel('integrity'))('check and run give $id the same tree, exit and holds', async (fixture) => {
  const { checked, steps } = await throughCheck(fixture);
  const ran = await throughRun(fixture, steps);
  expect([ran.tree, ran.exit, causes(ran.holds)]).toEqual([checked.tree, checked.exit, causes(checked.holds)]);
});

// Here `run` has the base's results too, so it may give more reasons.
test.each(ofLevel('evidence'))('check and run give $id the same tree and exit', async (fixture) => {
  const { checked, steps } = await throughCheck(fixture);
  const ran = await throughRun(fixture, steps);
  expect([ran.tree, ran.exit]).toEqual([checked.tree, checked.exit]);
});
