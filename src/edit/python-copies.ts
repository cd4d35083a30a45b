import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin } from '../../base/files.ts';
import type { Change } from '../../base/git/change.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { isCode, roleOf } from '../../gate/integrity/index.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import type { Manifest } from '../workspace/manifest.ts';

const INSTALLS_AFRESH = /\bpip[\d.]* install\b|(^|[\s/])(uv|tox|nox|hatch)(\s|$)/;

/** Refuses a copy that setup installed of the whole project, or of a folder whose code is among `changes`. */
export function requireNoCopyOfBase(root: string, output: Manifest, verifiers: string[], changes: Change[]): void {
  if (verifiers.some((command) => INSTALLS_AFRESH.test(command))) return;
  const code = changes.filter(({ path }) => isCode(path) && roleOf(path) !== 'test');
  for (const [path] of output) {
    const source = path.endsWith('.dist-info/direct_url.json') ? sourceOfCopy(root, path) : undefined;
    if (source === undefined || (source !== '' && !code.some((change) => isWithin(source, change.path)))) continue;
    const message =
      'shows that setup installed a copy of the base, which the verifiers would test. Install it with `-e`.';
    throw new Failure(Exit.prerequisite, { code: 'copy_of_base', path, message });
  }
}

/** pip and uv record where they installed a project from, and whether they only linked to it. */
function sourceOfCopy(root: string, record: string): string | undefined {
  const text = statWithin(root)(record)?.isFile() ? readFileSync(join(root, record), 'utf8') : '';
  const url = /"(file:\/\/\/[^"]*)"/.exec(text)?.[1];
  return url && !/"editable": ?true/.test(text) ? relative(root, fileURLToPath(url)) : undefined;
}
