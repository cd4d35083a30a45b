import { spawnSync } from 'node:child_process';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runShell } from '../../base/process/shell.ts';
import { observe } from '../../gate/results/observe.ts';
import type { ObservedRun, ObserveOptions } from '../../gate/results/report.ts';
import type { Stage } from '../../gate/runner.ts';
import { type Files, tempDir, writeFiles } from '../support/repo.ts';

/** Where `test/runners/run` has installed the runners. */
export const TOOLS = process.env.RUNNERS;

const { homedir } = userInfo();
const environment = () => ({
  HOME: process.env.HOME,
  TMPDIR: process.env.TMPDIR,
  PATH: process.env.PATH,
  CI: 'true',
  NO_COLOR: '1',
  LANG: 'C.UTF-8',
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir, '.rustup'),
  npm_config_update_notifier: 'false',
});

/** For `skipIf`. Under `test/runners/run` nothing may be missing. */
export function lacks(command: string): boolean {
  const missing = spawnSync('sh', ['-c', command], { env: environment() }).status !== 0;
  if (missing && TOOLS) throw new Error(`"${command}" does not work.`);
  return missing;
}

export function project(files: Files, { sandboxed = false, env: own = {}, root = tempDir() } = {}) {
  writeFiles(root, files);
  const env = { ...environment(), ...own };
  const stage: Stage = {
    root,
    env,
    sandboxed,
    faults: [],
    mutations: async () => [],
    run: (command, { env: added = {}, writable = [], ...options } = {}) => {
      const sandbox = {
        writable: [root, ...writable],
        readable: TOOLS ? [TOOLS] : [],
        network: false,
        workspace: root,
      };
      return runShell(command, { ...options, cwd: root, env: { ...env, ...added }, ...(sandboxed && { sandbox }) });
    },
  };
  return {
    root,
    write: (changes: Files) => writeFiles(root, changes),
    plain: (command: string) => stage.run(command),
    observe: (command: string, options?: ObserveOptions) => observe(stage, command, options),
    /** Observes the command, and checks that it ends and prints as it does plainly, but for times and `varying`. */
    async unchanged(command: string, varying = /$^/g) {
      const steady = ({ exit, output }: { exit: number; output: string }) => ({
        exit,
        output: output
          .replace(varying, '')
          .replace(/\d[\d.:]*( ?m?s\b)?/g, (number) => (/^\d+$/.test(number) ? number : 'T')),
      });
      const plain = await stage.run(`exec 2>&1; ${command}`);
      const script = (options = {}) => ({ ...options, script: `exec 2>&1; ${options.script}` });
      const run = await observe({ ...stage, run: (text, options) => stage.run(text, script(options)) }, command);
      expect(steady(run)).toEqual(steady(plain));
      return run;
    },
  };
}

/** Each test as `file: name: how it ended`. */
export function results({ reports }: ObservedRun): string[] {
  return reports.flatMap(({ tests }) =>
    tests.map(({ file, name, status, failure }) => `${file}: ${name}: ${failure ?? status}`),
  );
}

export const completeness = ({ reports }: ObservedRun) => reports.map(({ complete }) => complete);

export const messageOf = ({ reports }: ObservedRun, name: string) =>
  reports.flatMap(({ tests }) => tests).find((test) => test.name === name)?.message;

export const count = ({ reports }: ObservedRun, status: string) =>
  reports.flatMap(({ tests }) => tests).filter((test) => test.status === status).length;

export const scripts = (all: Record<string, string>) => JSON.stringify({ name: 'p', version: '1.0.0', scripts: all });
