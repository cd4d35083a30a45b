import { join } from 'node:path';
import { usageError } from '../../../base/outcome.ts';
import { copyPinned, type Host, readIfPresent } from './host.ts';

/** Claude Code loads a whole plugin from its skills folder, so no setting needs to change. */
export const claude: Host = {
  title: 'Claude Code',
  homeVariable: 'CLAUDE_CONFIG_DIR',
  defaultHome: '.claude',
  target: 'skills/agy-gate',
  note: '.installed',
  isOurs: (target) => /"name":\s*"agy-gate"/.test(readIfPresent(join(target, '.claude-plugin/plugin.json'))),
  write: (target) => copyPinned('claude', target),
  prepare(home, installing) {
    if (installing && /"agy-gate@agy-gate":\s*true/.test(readIfPresent(join(home, 'settings.json')))) {
      throw usageError(
        'already_installed',
        'Claude Code has agy-gate from its marketplace. Use `claude plugin update agy-gate@agy-gate`, or uninstall that one first.',
      );
    }
    return () => [];
  },
  next: 'Restart Claude Code, then type /agy-gate:setup.',
};
