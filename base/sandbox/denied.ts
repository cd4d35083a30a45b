import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isWithin, realPath } from '../files.ts';
import { isWithinAny } from '../folders.ts';
import type { Reason } from '../outcome.ts';
import { passedVariables } from './environment.ts';
import { INSIDE } from './plain-path.ts';
import type { SandboxPolicy } from './policy.ts';
import { credentialPaths, personalFolders, sessionFolders } from './private-places.ts';
import { resolveView, ruleAt } from './rules.ts';

const COMPLAINT =
  /no such file|not found|cannot (find|open|access|read)|can't open|does not exist|ENOENT|EPERM|not permitted|NoSuchFile|FileNotFound|unable to (open|load|access)/i;
/** In quotes, between a program's name and its complaint, or bare. */
const PATH = /(?<=['"`‘])~?\/[^'"`’\n]+|(?<=: )\/[^:'"\n]+(?=: )|(?<![\w.])~?\/[^\s'"`’:,;()]+/g;
const PRIVATE_HOME = new RegExp(`^(~|${INSIDE}/home|.*/agy-gate-\\w{6}/home)(?=/)`);
const LINES_READ = 50;

/** Names a path that a failed command complained of, and that is there but for the sandbox. */
export function hiddenPathAdvice(output: string, policy: SandboxPolicy | undefined): Reason | undefined {
  if (!policy) return undefined;
  const complaints = output.split('\n').filter((line) => COMPLAINT.test(line));
  const named = complaints.slice(-LINES_READ).flatMap((line) => line.match(PATH) ?? []);
  if (named.length === 0) return undefined;
  const { rules } = resolveView(policy, { argv: [], env: passedVariables(process.env, policy) });
  // The output may be a worker's, which must not talk the user into showing a key or a held-out test.
  const forbidden = [...credentialPaths(), ...(policy.hidden ?? [])].map(realPath);
  const [personal, session] = [personalFolders(), sessionFolders()];
  const path = named
    .map((each) => each.replace(PRIVATE_HOME, homedir).replace(/\.$/, ''))
    .find((each) => {
      const real = realPath(each);
      const isPersonal = (isWithinAny(personal, real) || !isWithinAny(session, real)) && !personal.includes(real);
      const isForbidden = forbidden.some((secret) => isWithin(secret, real));
      return isPersonal && !isForbidden && existsSync(real) && ruleAt(rules, real)?.access === 'hide';
    });
  if (path === undefined) return undefined;
  const cure =
    'If the command should read it, add it or its folder to `sandbox_read`: agy-gate config set sandbox_read PATH...';
  return { code: 'path_hidden', path, message: `is hidden by the sandbox. ${cure}` };
}
