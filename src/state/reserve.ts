import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile, unlessMissing } from '../../base/files.ts';
import { stateHome } from './folders.ts';

// Freeing space takes a little: a lock, a record, a folder to move things to. So a little is set aside.

const RESERVE_BYTES = 1024 * 1024;
const NEARLY_FULL_BYTES = 4 * RESERVE_BYTES;

const reserve = (): string => join(stateHome(), 'reserve');

export function isDiskFull(): boolean {
  const disk = unlessMissing(() => statfsSync(stateHome()));
  return disk !== undefined && disk.bavail * disk.bsize < NEARLY_FULL_BYTES;
}

export function keepReserve(): void {
  if (existsSync(reserve()) || isDiskFull()) return;
  // Random, since a file system may store zeros in no space at all.
  replaceFile(reserve(), randomBytes(RESERVE_BYTES), { mode: 0o600, durable: false });
}

export function useReserveIfFull(): void {
  if (isDiskFull()) rmSync(reserve(), { force: true });
}
