import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  name: string;
  /** With the pid, this tells a process from a later one that reuses its number. */
  started: string;
  environment(): string;
}

/** Every live process that this user can see. Zombies count as gone. */
export function listProcesses(fromPid = 0): ProcessEntry[] {
  if (process.platform !== 'linux') return askPs(['-ax']);
  return readdirSync('/proc').flatMap((name) => (Number(name) >= fromPid && readProc(Number(name))) || []);
}

/** The id most recently given to a process, where the system tells. */
export function latestPid(): number {
  return process.platform === 'linux' ? Number(readFileSync('/proc/loadavg', 'latin1').split(' ')[4]) : 0;
}

export function findProcess(pid: number): ProcessEntry | undefined {
  return process.platform === 'linux' ? readProc(pid) : askPs(['-p', String(pid)])[0];
}

function readProc(pid: number): ProcessEntry | undefined {
  const stat = readProcFile(pid, 'stat');
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  if (nameEnd < 0 || fields[0] === 'Z') return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    started: fields[19] ?? '',
    environment: () => readProcFile(pid, 'environ'),
  };
}

function readProcFile(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // It has just ended, or is another user's.
  }
}

function askPs(selection: string[]): ProcessEntry[] {
  let table: string;
  try {
    table = execFileSync('/bin/ps', [...selection, '-Eww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      maxBuffer: 256 * 1024 * 1024,
    });
  } catch {
    return []; // ps exits 1 when nothing matches.
  }
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24}) +(\S+)(.*)$/gm)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    group: Number(row[3]),
    started: row[4] ?? '',
    name: row[5] ?? '',
    environment: () => row[6] ?? '',
  }));
}
