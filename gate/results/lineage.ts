import { basename, join } from 'node:path';
import { firstLineOf, linesOf, objectsOf } from './recording.ts';

/** A runner, or one of the processes between it and the command's shell. */
export interface Ancestor {
  argv: string[];
  /** Empty where the system does not tell. */
  folder: string;
  /** The package script that it, or the nearest process below it that we know of, was started within. */
  script?: { name: string; manifest: string };
}

/** What hooks/lineage.sh found as a runner failed: the runner first, and the shell last. Empty if it fell short. */
export function readLineage(session: string, run: string, command: string): Ancestor[] {
  const [own = [], ...rows] = [...linesOf(join(run, 'lineage'))].map((line) => line.split('\x1f'));
  if (rows.at(-1)?.[0] !== firstLineOf(join(session, 'shell'))) return [];
  let script = scriptOf(own[0], own[1]);
  const ancestors = rows.map(([pid = '', folder = '', ...words]): Ancestor => {
    const [known] = objectsOf(join(session, 'processes', pid));
    if (known) script = scriptOf(known.script, known.manifest);
    const shown = words.filter(Boolean).map((word) => word.replaceAll('\x1e', '\n'));
    const argv = Array.isArray(known?.argv) ? known.argv.map(String) : shown;
    if (argv[1] === '-c' && argv[2]?.includes(session)) return { argv: ['sh', '-c', command], folder };
    // A shim is known by the program that it stands in for.
    const shim = argv[1]?.startsWith(session) ? (basename(argv[1]) === 'shim.sh' ? 2 : 1) : 0;
    return { argv: argv.slice(shim), folder, script };
  });
  // A subshell looks just like its parent.
  return ancestors.filter(({ argv }, index) => argv.join('\0') !== ancestors[index + 1]?.argv.join('\0'));
}

function scriptOf(name: unknown, manifest: unknown): Ancestor['script'] {
  return typeof name === 'string' && name ? { name, manifest: String(manifest ?? '') } : undefined;
}
