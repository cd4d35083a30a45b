import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, unlessMissing } from '../../base/files.ts';
import type { CommandRun } from '../../base/process/shell.ts';
import type { Paths } from './paths.ts';
import { readRecords } from './readers/records.ts';
import type { Recording } from './recording.ts';
import type { Report } from './report.ts';
import { roundOf } from './rounds.ts';

type Reader = (recording: Recording) => Report | undefined | Promise<Report | undefined>;

/** By the word that ends the name of a run's folder. */
const READERS: Record<string, Reader> = {
  node: (recording) => readRecords('node:test', recording),
  vitest: (recording) => readRecords('vitest', recording),
  jest: (recording) => readRecords('jest', recording),
  mocha: (recording) => readRecords('mocha', recording),
  pytest: (recording) => readRecords('pytest', recording),
  unittest: (recording) => readRecords('unittest', recording),
  go: async (recording) => (await import('./readers/go.ts')).readGo(recording),
  cargo: async (recording) => (await import('./readers/cargo.ts')).readCargo(recording),
  maven: async (recording) => (await import('./readers/jvm.ts')).readMaven(recording),
  gradle: async (recording) => (await import('./readers/jvm.ts')).readGradle(recording),
};

/** Each run of a runner that can be read, by its folder, in the order in which they began. */
export async function readRuns(session: string, paths: Paths, run: CommandRun): Promise<Map<string, Report>> {
  const runs = new Map<string, Report>();
  const names = unlessMissing(() => readdirSync(join(session, 'reports')).sort()) ?? [];
  const keep = async (folder: string, read: () => ReturnType<Reader>): Promise<void> => {
    try {
      const report = await read();
      if (report) runs.set(folder, { ...report, ...roundOf(folder) });
    } catch {
      // The command can write anything there. What cannot be read is not measured.
    }
  };
  for (const name of names) {
    const folder = join(session, 'reports', name);
    await keep(folder, () => READERS[name.replace(/^\d+-/, '')]?.({ folder, paths, output: run.output }));
  }
  const since = lstatIfPresent(join(session, 'root'))?.ctimeMs;
  const hasWrapper = ['mvnw', 'gradlew'].some((wrapper) => existsSync(paths.onDisk(wrapper)));
  if (since && hasWrapper && !names.some((name) => /-(maven|gradle)$/.test(name))) {
    await keep(session, async () => (await import('./readers/jvm.ts')).readUnseenWrapper(since, run, paths));
  }
  return runs;
}
