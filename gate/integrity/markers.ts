import { isWithin } from '../../base/files.ts';
import type { Reason } from '../../base/outcome.ts';
import type { Reach } from './commands/reach.ts';
import { FOLDER_MARKERS } from './conventions.ts';
import type { Layout } from './layout.ts';
import { isTestData, roleOf } from './roles.ts';

// New files that switch checks off merely by existing, whatever they hold.

interface SkippedFolder {
  marker: string;
  folder: string;
  /** The tests that it hides, by the end of their names. */
  ending: string;
  runner: string;
}

export function skippedFolders(created: string[]): SkippedFolder[] {
  return created.flatMap((marker) =>
    FOLDER_MARKERS.flatMap(({ name, ...rest }) =>
      name.test(marker) ? { marker, folder: marker.replace(name, ''), ...rest } : [],
    ),
  );
}

export async function markerHolds(layout: Layout, reach: Reach): Promise<Reason[]> {
  const holds: Reason[] = [];
  for (const { marker, folder, ending, runner } of skippedFolders(layout.created)) {
    const files = isTestData(marker) ? [] : await layout.filesBelow(folder);
    if (!files.some((path) => path.endsWith(ending) && roleOf(path) === 'test')) continue;
    const message = `This new file makes ${runner} skip the existing tests in ${folder}.`;
    holds.push({ code: 'test_disabled', path: marker, message });
  }
  for (const target of reach.fileTargets()) {
    const path = layout.created.find((each) => isWithin(target, each));
    if (!path || (await layout.inBase([target])).length > 0) continue;
    const message = `Now that ${target} exists, make can take that target as up to date and run nothing. Declare it .PHONY.`;
    holds.push({ code: 'test_disabled', path, message });
  }
  return holds;
}
