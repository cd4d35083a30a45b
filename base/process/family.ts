import { latestPid, listProcesses, type ProcessEntry } from './table.ts';

/** Inherited by all that a command starts, so a child is found even after it leaves the process group. */
export const FAMILY_VARIABLE = 'AGY_GATE_FAMILY';

export interface Family {
  mark: string;
  /** The command's own process id, which is also its process group. */
  leader?: number;
  startedAt?: number;
}

/** In so short a time process ids cannot have gone all the way round, so children have higher ids than their leader. */
const BRIEF_MS = 500;

function membersOf({ mark, leader = 0, startedAt = 0 }: Family): ProcessEntry[] {
  const inOrder = Date.now() - startedAt < BRIEF_MS && latestPid() >= leader;
  const all = listProcesses(inOrder ? leader : 0).filter(({ pid }) => pid !== process.pid);
  const members = new Set(
    all.filter((entry) => (leader > 0 && entry.group === leader) || entry.environment().includes(mark)),
  );
  // A set visits what is added while it is iterated, so this reaches every generation.
  for (const member of members) {
    for (const entry of all) if (entry.parent === member.pid) members.add(entry);
  }
  return [...members];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended by itself.
  }
}

/** Asks the family to stop. bubblewrap is spared, because its death would kill the rest before they could tidy up. */
export function interruptFamily(family: Family): void {
  for (const { pid, name } of membersOf(family)) if (name !== 'bwrap') send(pid, 'SIGINT');
}

/** Kills the family, looking again for children that were forked meanwhile. */
export function killFamily(family: Family): void {
  const killed = new Set<number>();
  for (;;) {
    const survivors = membersOf(family).filter(({ pid }) => !killed.has(pid));
    if (survivors.length === 0) return;
    for (const { pid } of survivors) {
      send(pid, 'SIGKILL');
      killed.add(pid);
    }
  }
}
