import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Minimatch } from 'minimatch';
import { Globs } from '../../../base/globs.ts';
import type { Paths } from '../paths.ts';
import { ReportBuilder } from '../recording.ts';
import type { Report } from '../report.ts';
import { readJunit } from './junit.ts';
import { filesBelow } from './walk.ts';

/** The JUnit XML that the caller's globs name. Made before a command runs, so that an older file is never read. */
export class ResultFiles {
  readonly #root: string;
  readonly #patterns: string[];
  readonly #before: Map<string, string>;

  constructor(root: string, patterns: string[]) {
    this.#root = root;
    this.#patterns = patterns;
    this.#before = this.#versions();
  }

  /** The files that have been written since. */
  written(): string[] {
    return [...this.#versions()].flatMap(([file, version]) => (version === this.#before.get(file) ? [] : file)).sort();
  }

  /** What they add to the reports that are `known`. A glob may well name the XML of a runner that we see ourselves. */
  async read(paths: Paths, known: Report[]): Promise<Report | undefined> {
    const titles = new Set(known.flatMap(({ tests }) => tests.map(({ name }) => lastWord(name))));
    const report = new ReportBuilder('junit', paths);
    let added = false;
    report.complete = true;
    for (const file of this.written()) {
      const tests = await readJunit(paths.onDisk(file));
      // A glob may name a folder, which also holds logs and the like.
      if (!tests && file.endsWith('.xml')) report.complete = false;
      if (!tests || (known.length > 0 && tests.every(({ title }) => titles.has(lastWord(paths.name(title)))))) continue;
      for (const test of tests) report.add(test);
      added = true;
    }
    return added ? report.build() : undefined;
  }

  #versions(): Map<string, string> {
    const globs = new Globs(this.#patterns);
    const routes = this.#patterns.map((pattern) => new Minimatch(join(pattern, '**'), { dot: true }));
    const installed = (folder: string): boolean =>
      folder.endsWith('node_modules') && !this.#patterns.some((pattern) => pattern.includes('node_modules'));
    const enters = (folder: string): boolean => !installed(folder) && routes.some((route) => route.match(folder, true));
    const files = filesBelow(this.#root, enters).filter((file) => globs.matches(file));
    return new Map(
      files.map((file) => {
        const { ino, size, ctimeNs } = lstatSync(join(this.#root, file), { bigint: true });
        return [file, `${ino} ${size} ${ctimeNs}`];
      }),
    );
  }
}

/** Each reporter joins a test's titles in its own way. */
const lastWord = (name: string): string | undefined => name.split(/[ /]|::/).at(-1);
