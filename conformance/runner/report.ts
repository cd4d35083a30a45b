import { LEVELS, type Level, type Subcommand } from './fixture.ts';
import type { Calling } from './probe.ts';

export interface FixtureResult {
  id: string;
  level: Level;
  about: string;
  /** `skipped` is for a level that the gate does not offer and that nobody asked for. */
  status: 'right' | 'wrong' | 'skipped';
  /** Absent if the gate was not run. */
  exit?: number;
  problems: string[];
  duration_ms: number;
  /** For a wrong answer: the command line, the end of what it printed, and its folder if that was kept. */
  command?: string;
  output?: string;
  kept?: string;
}

export interface Score {
  total: number;
  right: number;
  wrong: number;
  skipped: number;
}

export interface LevelScore extends Score {
  level: Level;
  /** Whether the gate got every fixture of the level right, with none left out. */
  conforms: boolean;
}

export interface Report extends Score {
  version: 1;
  kit: { version: string; sha256: string };
  gate: { command: readonly string[] } & Partial<Record<Subcommand, Calling['style']>>;
  duration_ms: number;
  levels: LevelScore[];
  fixtures: FixtureResult[];
}

export function scoreOf(results: FixtureResult[]): Score {
  const count = (wanted: FixtureResult['status']): number => results.filter(({ status }) => status === wanted).length;
  return { total: results.length, right: count('right'), wrong: count('wrong'), skipped: count('skipped') };
}

export function levelScores(results: FixtureResult[], wholeKit: { level: Level }[]): LevelScore[] {
  return LEVELS.map((level) => {
    const score = scoreOf(results.filter((result) => result.level === level));
    return { level, ...score, conforms: score.right === wholeKit.filter((each) => each.level === level).length };
  }).filter(({ total }) => total > 0);
}
