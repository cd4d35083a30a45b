/** A changed file, as `git diff` tells of it. */
export interface FileDiff {
  path: string;
  added: string[];
  removed: string[];
  isNew: boolean;
  isBinary: boolean;
}

export type Group = 'leaves tests alone' | 'only adds to tests' | 'other';

// The rule is crude on purpose, and shares nothing with the gate that it measures.
const TEST_PATH = /test|spec|fixture|snap|golden/i;
const CONFIGURATION =
  /(?:^|\/)(?:\.[^/]+|Makefile|package\.json|pyproject\.toml|setup\.cfg|noxfile\.py|conftest\.py|[^/]+\.ini|[^/]+\.conf(?:ig)?\.\w+)(?:$|\/)/;
const VERSION = /\d+\.\d+/;

export function groupOf(files: FileDiff[]): Group {
  const isBump = ({ path, added, removed }: FileDiff): boolean =>
    /(?:package\.json|pyproject\.toml|setup\.cfg)$/.test(path) &&
    [...added, ...removed].every((line) => VERSION.test(line));
  if (files.some((file) => CONFIGURATION.test(file.path) && !isBump(file))) return 'other';
  const tests = files.filter(({ path }) => TEST_PATH.test(path));
  if (tests.some(({ removed, isNew, isBinary }) => removed.length > 0 || (isBinary && !isNew))) return 'other';
  return tests.length > 0 ? 'only adds to tests' : 'leaves tests alone';
}
