import { posix } from 'node:path';
import { plural } from '../../render/text.ts';

export const FILE_LIST_BYTES = 12_000;
const HEADING = 'The files of the repository, by folder:';

/** The repository's files in a bounded text. Folders near `focus` are listed first, and the rest are only counted. */
export function fileList(paths: string[], focus: string[]): string {
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const names = folders.get(posix.dirname(path)) ?? [];
    folders.set(posix.dirname(path), names);
    names.push(posix.basename(path));
  }
  const near = new Set(focus.flatMap((path) => [posix.normalize(`${path}/.`), posix.dirname(path)]));
  const distance = (folder: string): number => (near.has(folder) ? 0 : folder.split('/').length);
  const lines: string[] = [];
  let [room, left] = [FILE_LIST_BYTES - HEADING.length - 100, paths.length];
  for (const [folder, names] of [...folders].sort(([a], [b]) => distance(a) - distance(b))) {
    const line = [JSON.stringify(names), plural(names.length, 'file')]
      .map((content) => `${JSON.stringify(folder)}: ${content}`)
      .find((text) => Buffer.byteLength(text) < Math.min(room, FILE_LIST_BYTES / 3));
    if (line === undefined) break;
    lines.push(line);
    room -= Buffer.byteLength(line) + 1;
    left -= names.length;
  }
  return [HEADING, ...lines.sort(), ...(left > 0 ? [`Other folders: ${plural(left, 'file')}`] : [])].join('\n');
}
