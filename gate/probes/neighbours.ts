import { dirname } from 'node:path/posix';
import type { TestResult } from '../results/report.ts';
import type { Trial } from '../trial.ts';
import type { Spot } from './spots.ts';
import { likeness, ownerOf } from './subject.ts';

const MOST_READ = 3000;

/** Titles spell a name in their own ways: `parse_url` is tested by `ParseUrlTests` and `TestParseURL`. */
const squeezed = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');

/**
 * The tests that are likeliest to reach these spots, in two rings: those with the function's name in their title, and
 * the others of each file that names the function or is named after its file. In each ring the nearest come first.
 */
export async function neighboursOf(trial: Trial, spots: Spot[], suite: TestResult[]): Promise<TestResult[][]> {
  const paths = [...new Set(spots.map(({ path }) => path))];
  const names = [...new Set(spots.flatMap((spot) => ownerOf(spot) ?? []))];
  const files = [...new Set(suite.flatMap(({ file }) => file ?? []))];
  const texts = await trial.texts(files.slice(0, MOST_READ).map((file) => `${trial.tree}:${file}`));
  const nearness = new Map(
    files.map((file, at) => {
      const words = new Set(texts[at]?.match(/\w+/g));
      const isAlike = paths.some((path) => likeness(path, file) >= 3 || dirname(path) === file);
      return [file, 2 * Number(names.some((name) => words.has(name))) + Number(isAlike)];
    }),
  );
  const near = ({ file = '' }: TestResult): number => nearness.get(file) ?? 0;
  const titles = names.map(squeezed).filter(({ length }) => length > 2);
  const isTitled = ({ name }: TestResult): boolean => titles.some((title) => squeezed(name).includes(title));
  const tests = suite.filter((test) => near(test) > 0).sort((a, b) => near(b) - near(a));
  return [tests.filter(isTitled), tests.filter((test) => !isTitled(test))];
}
