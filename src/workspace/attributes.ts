import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { nulTerminated } from '../../base/git/git.ts';
import { bytesOfText } from '../../base/git/path-bytes.ts';

/** A record of a pax header. The system sets those of `security` and `com.apple` by itself. */
const RECORD = / SCHILY\.(?:acl\.|xattr\.(?!security\.|com\.apple\.)).*/g;

/** Whether any of these folders has an extended attribute or access list that `parent` has not handed down. */
export async function haveOwnAttributes(parent: string, folders: string[]): Promise<boolean> {
  const found = await attributesOf(parent, folders);
  const inherited = found.length > 0 ? await attributesOf(parent, ['.']) : [];
  return found.some((record) => !inherited.includes(record));
}

/** Node cannot read them, but both GNU's tar and BSD's put them in an archive. */
async function attributesOf(cwd: string, folders: string[]): Promise<string[]> {
  const flags = ['--format=pax', '--xattrs', '--acls', '--no-recursion', '--null', '-T', '-'];
  const options = { cwd, env: { PATH: process.env.PATH }, encoding: 'latin1', maxBuffer: 2 ** 28 } as const;
  const archive = promisify(execFile)('tar', ['-cf', '-', ...flags], options);
  archive.child.stdin?.on('error', () => {}); // tar's own exit says why it stopped reading.
  archive.child.stdin?.end(bytesOfText(nulTerminated(folders.map((folder) => `./${folder}`))));
  return (await archive).stdout.match(RECORD) ?? [];
}
