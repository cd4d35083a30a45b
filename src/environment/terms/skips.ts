import { posix } from 'node:path';
import { listTree, readObjects } from '../../../base/git/objects.ts';
import type { Reason } from '../../../base/outcome.ts';
import type { TestResult } from '../../../gate/results/report.ts';
import type { Site } from '../site.ts';
import { filesMatching, namedIn, withheldCure, withheldFrom } from './case.ts';

const SUPPORT = /test|spec|support|helper|fixture|mock|e2e|setup/i;
/** A runner loads these for every test below them. */
const IMPLIED = /(^|\/)(conftest\.py|__init__\.py|[^/]*setup[^/]*\.[cm]?[jt]s)$/i;
const IMPORT = /^.*\b(import|require|from|use|mod|extends)\b.*|^\s*(\w+ )?"[\w./-]+"$/gm;
const STANDS_FOR_FOLDER = /(^|\/)(index|__init__|mod)\.\w+$|\.go$/;

/** A skipped test whose file or helpers name a variable that the sandbox withholds. It would have run for the user. */
export async function withheldSkip(site: Site, tree: string, skipped: TestResult[]): Promise<Reason | undefined> {
  const names = withheldFrom(site);
  if (names.length === 0) return undefined;
  const { git } = site.workspace.checkout;
  const naming = await filesMatching(git, tree, ['-w', '-F', ...names.flatMap((name) => ['-e', name])]);
  const files = naming.length > 0 ? (await listTree(git, tree)).map(({ path }) => path) : [];
  const paths = files.filter((path) => /\.\w+$/.test(path) && !/\.(md|txt|json|ya?ml|toml|snap)$/.test(path));
  const own = (file = ''): string[] =>
    paths.filter(
      (path) =>
        path === file ||
        (SUPPORT.test(path) && posix.dirname(path) === file) ||
        (file.endsWith('.go') && path.endsWith('_test.go') && posix.dirname(path) === posix.dirname(file)),
    );
  const helpers = paths.filter((path) => SUPPORT.test(path));
  const texts = new Map<string, string>();
  const read = async (wanted: string[]): Promise<string> => {
    const unread = wanted.filter((path) => !texts.has(path));
    const blobs = await readObjects(
      git,
      unread.map((path) => `${tree}:${path}`),
    );
    for (const [at, path] of unread.entries()) texts.set(path, String(blobs[at] ?? ''));
    return wanted.map((path) => texts.get(path)).join('\n');
  };

  const variableIn = async (file: string | undefined): Promise<string | undefined> => {
    const isAbove = (path: string): boolean => !posix.relative(posix.dirname(path), file ?? '.').startsWith('..');
    const seen = new Set<string>();
    let level =
      file === undefined ? helpers : [...own(file), ...helpers.filter((path) => IMPLIED.test(path) && isAbove(path))];
    while (level.length > 0) {
      const text = await read(level);
      const name = namedIn(text, names);
      if (name !== undefined) return name;
      for (const path of level) seen.add(path);
      const imported = new Set(
        text
          .match(IMPORT)
          ?.join(' ')
          .match(/[\w-]+/g),
      );
      level = helpers.filter((path) => !seen.has(path) && imported.has(stemOf(path)));
    }
    return undefined;
  };

  const byFile = new Map<string | undefined, string | undefined>();
  for (const { name, file, message = '' } of skipped) {
    if (!byFile.has(file)) byFile.set(file, await variableIn(file));
    const variable = namedIn(message, names) ?? byFile.get(file);
    if (variable !== undefined)
      return {
        code: 'variable_withheld',
        path: file,
        message: `The test "${name}" was skipped, and may need ${withheldCure(variable)}`,
      };
  }
  return undefined;
}

/** The name by which a file is imported. */
function stemOf(path: string): string {
  return posix.basename(STANDS_FOR_FOLDER.test(path) ? posix.dirname(path) : path).replace(/\..*/s, '');
}
