import { statSync } from 'node:fs';
import { usageError } from '../../../../base/outcome.ts';
import { serveMcp } from '../../../hosts/mcp/server.ts';
import type { Define } from '../../command.ts';
import { repeatable } from '../../options.ts';

export const define: Define = (command) => {
  command
    .addOption(repeatable('--root <dir>', "a folder that tools may use; default: the client's roots, or this folder"))
    .action(({ root = [] }: { root?: string[] }) => {
      const missing = root.find((folder) => !statSync(folder, { throwIfNoEntry: false })?.isDirectory());
      if (missing !== undefined) throw usageError('bad_root', `--root ${missing} is not a folder.`);
      return serveMcp(root);
    });
};
