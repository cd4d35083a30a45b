import { readFileSync } from 'node:fs';
import type { Change } from '../../base/git/change.ts';
import { type Git, nulTerminated } from '../../base/git/git.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import type { Oddity } from './snapshot.ts';

const FOREIGN_KEYWORD = /\$Id:(?! [0-9a-f]{40,64} \$)[^$\n]*\$/;

/** Under the `ident` attribute git drops whatever stands in `$Id: … $`. Code there would run, but never land. */
export async function hiddenInKeywords(git: Git, converted: Change[]): Promise<Oddity[]> {
  if (converted.length === 0) return [];
  const input = nulTerminated(converted.map(({ path }) => path));
  const fields = await git.fields(['check-attr', '-z', '--stdin', 'ident'], { input });
  return converted
    .filter(
      ({ path }, at) =>
        fields[at * 3 + 2] === 'set' && FOREIGN_KEYWORD.test(readFileSync(onDisk(git.cwd, path), 'latin1')),
    )
    .map(({ path }) => ({ kind: 'hidden_in_keyword', path, ignored: false }));
}
