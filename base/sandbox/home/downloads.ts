import { constants, copyFileSync, linkSync, lstatSync, readlinkSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent } from '../../files.ts';
import { entriesOf, makeFolder } from '../../folders.ts';
import { DOWNLOADS } from '../known-paths.ts';

/** Beside what `mvn install` has built, which is no download. */
const BUILT_HERE = 'maven-metadata-local.xml';

/** Adds the downloads in the home `from` to the home `to`, as hard links. No command may ever write to `to` itself. */
export function linkDownloads(from: string, to: string): void {
  for (const path of downloadsIn(from, to)) {
    const [source, destination] = [join(from, path), join(to, path)];
    const [stats, known] = [lstatSync(source), lstatIfPresent(destination)];
    if (known?.isDirectory() || (known?.size === stats.size && known.mtimeMs >= stats.mtimeMs)) continue;
    if (known) rmSync(destination);
    if (stats.isFile()) linkSync(source, destination);
    else symlinkSync(readlinkSync(source), destination);
  }
}

/** Gives the home `to` copies of the downloads that it lacks. */
export function copyDownloads(from: string, to: string): void {
  for (const path of downloadsIn(from, to)) {
    const [source, destination] = [join(from, path), join(to, path)];
    if (lstatIfPresent(destination)) continue;
    const stats = lstatSync(source);
    if (stats.isFile()) {
      copyFileSync(source, destination, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      utimesSync(destination, stats.atime, stats.mtime);
    } else symlinkSync(readlinkSync(source), destination);
  }
}

/** The files and links among the downloads in `from`, with their folders made in `to`. No link is followed. */
function* downloadsIn(from: string, to: string, folder = '', isInside = false): Generator<string> {
  const entries = entriesOf(join(from, folder));
  if (entries.some(({ name }) => name === BUILT_HERE) || (isInside && !makeFolder(to, folder))) return;
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (isInside && (entry.isFile() || entry.isSymbolicLink())) yield path;
    } else if (isInside || DOWNLOADS.includes(path)) yield* downloadsIn(from, to, path, true);
    else if (DOWNLOADS.some((each) => each.startsWith(`${path}/`))) yield* downloadsIn(from, to, path);
  }
}
