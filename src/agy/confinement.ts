import { mkdirSync, readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { createFile, isWithin, lstatIfPresent, realPath } from '../../base/files.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import { ownVariables } from './environment.ts';
import { geminiFolder, type OwnFolder, ownFolders } from './folders.ts';
import type { TurnRequest } from './turn.ts';

/** Adds what agy itself needs to the caller's policy, and gives the path by which it is reachable in there. */
export function confineAgy(
  bin: string,
  { cwd, access }: Pick<TurnRequest, 'cwd' | 'access'>,
  caller: SandboxPolicy,
): { bin: string; sandbox: SandboxPolicy } {
  const own = ownFolders().map(prepare);
  const writable = [...caller.writable, ...(access === 'edit' ? [cwd] : []), ...own.flatMap((each) => each.writable)];
  const executable = reachExecutable(bin, { ...caller, writable });
  return {
    bin: executable.bin,
    sandbox: {
      ...caller,
      writable,
      readable: [
        ...(caller.readable ?? []),
        ...[cwd, geminiFolder(), ...executable.readable],
        // On macOS agy keeps its sign-in there. The system still asks before it gives out another program's items.
        join(homedir(), 'Library/Keychains'),
        ...own.flatMap((each) => each.readable),
      ],
      network: true,
      keepHome: true,
      passEnv: [...(caller.passEnv ?? []), ...ownVariables()],
    },
  };
}

function prepare({ path, working, guarded }: OwnFolder): { writable: string[]; readable: string[] } {
  const inside = (name: string): string => join(path, name);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const readable = guarded.map(inside);
  readable.forEach(createPlaceholder);
  if (!readable.some((entry) => lstatIfPresent(entry)?.isSymbolicLink())) return { writable: [path], readable };
  // A link, as dotfile managers make, could be replaced in a writable folder. So only its neighbours are writable.
  for (const name of working) mkdirSync(inside(name), { recursive: true });
  const neighbours = readdirSync(path, { withFileTypes: true }).filter(
    (entry) => working.includes(entry.name) || !(guarded.includes(entry.name) || entry.isSymbolicLink()),
  );
  return { writable: neighbours.map(({ name }) => inside(name)), readable: [path, ...readable] };
}

/** bubblewrap cannot keep a missing path from being created, so an empty one takes its place. */
function createPlaceholder(path: string): void {
  if (lstatIfPresent(path)) return;
  if (!path.endsWith('.json')) mkdirSync(path, { recursive: true });
  else createFile(path, path.endsWith('mcp_config.json') ? '{"mcpServers":{}}\n' : '{}\n');
}

/** An executable may need the files beside it, but that must not uncover a whole hidden or temporary folder. */
function reachExecutable(bin: string, policy: SandboxPolicy): { bin: string; readable: string[] } {
  const home = realPath(homedir());
  const covered = [...(policy.hidden ?? []), '/', '/tmp', '/var/tmp', '/run', tmpdir()].map(realPath);
  const mayShow = (folder: string): boolean =>
    !covered.includes(folder) &&
    // Credential stores are dot-folders of the home folder.
    !(dirname(folder) === home && folder.startsWith(`${home}/.`)) &&
    !policy.writable.some((path) => isWithin(realPath(path), folder));
  const real = realPath(bin);
  const linkFolder = realPath(dirname(bin));
  return {
    // A version manager's shim goes by the name it is called with, so the link is used wherever it shows.
    bin: mayShow(linkFolder) ? join(linkFolder, basename(bin)) : real,
    readable: [real, ...[linkFolder, dirname(real)].filter(mayShow)],
  };
}
