import { lutimesSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, lstatIfPresent, readFolder, unlessMissing } from '../../base/files.ts';
import { findProcess } from '../../base/process/table.ts';

// A lock that is free the moment its holder dies, and never because the holder is slow or asleep. Lock libraries
// go by age, which gives neither. It is a folder of numbered links: the highest names the holder, and taking
// over means creating the next number, which only one process can do.

const FREE = 'free';
const HEARTBEAT_MS = 2000;
const SILENCE_MS = 15_000;

export class Lock {
  readonly #folder: string;
  readonly #number: number;
  readonly #heartbeat: NodeJS.Timeout;
  #held = true;

  static take(folder: string): Lock | undefined {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const latest = latestNumber(folder);
    if (isAlive(folder, latest) || !write(folder, latest + 1, identity(process.pid))) return undefined;
    // A process that stalled between looking and writing may have filled a gap below the real holder.
    return latestNumber(folder) === latest + 1 ? new Lock(folder, latest + 1) : undefined;
  }

  /** Waits for any one of `folders`. */
  static async wait(folders: string[], signal?: AbortSignal, onWait?: () => void): Promise<Lock> {
    for (let pause = 5; ; pause = Math.min(pause * 2, 200)) {
      signal?.throwIfAborted();
      for (const folder of folders) {
        const lock = Lock.take(folder);
        if (lock) return lock;
      }
      onWait?.();
      await sleep(pause);
    }
  }

  /** Takes up a lock that was passed to this process. */
  static adopt(folder: string): Lock | undefined {
    const latest = latestNumber(folder);
    return holderOf(folder, latest) === identity(process.pid) ? new Lock(folder, latest) : undefined;
  }

  static isTaken(folder: string): boolean {
    return isAlive(folder, latestNumber(folder));
  }

  private constructor(folder: string, number: number) {
    this.#folder = folder;
    this.#number = number;
    const beat = (): void => {
      try {
        lutimesSync(join(folder, String(number)), new Date(), new Date());
      } catch {
        // Only a process that cannot see ours relies on the heartbeat.
      }
    };
    this.#heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  }

  passTo(pid: number): void {
    this.#end(identity(pid));
  }

  release(): void {
    try {
      this.#end(FREE);
    } catch (error) {
      // On a full disk the link is dated to the epoch instead, which takes no room.
      if (hasCode(error, 'ENOSPC', 'EDQUOT')) lutimesSync(join(this.#folder, String(this.#number)), 0, 0);
      // The folder may have been removed with its job.
      else if (!hasCode(error, 'ENOENT')) throw error;
    }
  }

  #end(successor: string): void {
    if (!this.#held) return;
    this.#held = false;
    clearInterval(this.#heartbeat);
    write(this.#folder, this.#number + 1, successor);
  }
}

export async function whileLocked<T>(folder: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const lock = await Lock.wait([folder], signal);
  try {
    return await work();
  } finally {
    lock.release();
  }
}

function numbers(folder: string): number[] {
  return readFolder(folder).map(Number).filter(Number.isInteger);
}

function latestNumber(folder: string): number {
  return Math.max(0, ...numbers(folder));
}

function write(folder: string, number: number, holder: string): boolean {
  try {
    symlinkSync(holder, join(folder, String(number)));
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
  for (const old of numbers(folder)) if (old < number) rmSync(join(folder, String(old)), { force: true });
  return true;
}

function holderOf(folder: string, number: number): string | undefined {
  return unlessMissing(() => readlinkSync(join(folder, String(number))));
}

function isAlive(folder: string, number: number): boolean {
  const holder = holderOf(folder, number);
  if (holder === undefined) return number > 0 && isAlive(folder, latestNumber(folder));
  const lastBeat = lstatIfPresent(join(folder, String(number)))?.mtimeMs;
  if (holder === FREE || lastBeat === 0) return false;
  const [space, pid] = holder.split('|');
  if (space === processSpace()) return holder === identity(Number(pid));
  // The holder is in another container or boot, where its number means nothing to us.
  return Date.now() - (lastBeat ?? 0) < SILENCE_MS;
}

function identity(pid: number): string {
  return [processSpace(), pid, findProcess(pid)?.started ?? 'gone'].join('|');
}

function processSpace(): string {
  if (process.platform !== 'linux') return hostname();
  return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() + readlinkSync('/proc/self/ns/pid');
}
