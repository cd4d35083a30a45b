import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { lstatIfPresent, replaceFile, unlessMissing } from '../../../base/files.ts';
import { usageError } from '../../../base/outcome.ts';

/** In the checkout's git folder. A linked worktree has another one, and so has any repository that shares the hooks. */
export const LAUNCHER = 'agy-gate-graphify';

const START = '# agy-gate-graphify-start\n';
const END = '# agy-gate-graphify-end\n';
const BLOCK = new RegExp(`^${START}.*?^${END}`, 'ms');
const OWN_HEADER = '#!/bin/sh\n# Created by agy-gate graphify setup.\n';
const ASIDE = '.before-agy-gate';
const RUN_ASIDE = `[ ! -x "$0${ASIDE}" ] || "$0${ASIDE}" "$@" || exit\n`;
const SHELL_LINE = /^#![^\n]*\b(?:ba|da|k|z)?sh\b[^\r\n]*\n/;

/** It names no path of this machine, reads no input and cannot end or fail the script around it. */
export function hookLine(hook: string): string {
  return `( sh "$(git rev-parse --git-dir)/${LAUNCHER}" ${hook} "$@" & ) </dev/null >/dev/null 2>&1 || :`;
}

// Latin-1 maps every byte to itself, so whatever else is in the file survives.
const read = (path: string): string | undefined => unlessMissing(() => readFileSync(path, 'latin1'));
const write = (path: string, text: string, mode?: number): void =>
  replaceFile(path, Buffer.from(text, 'latin1'), { mode });

export function callsUs(path: string): boolean {
  return (read(path)?.includes(`/${LAUNCHER}"`) ?? false) && isExecutable(path);
}

export function callsGraphify(path: string): boolean {
  return /^# graphify-(checkout-)?hook-start/m.test(read(path) ?? '');
}

/** Puts our block first, since what follows may exit. Gives false for a link, whose target may serve other hooks. */
export function addToHook(path: string): boolean {
  if (lstatIfPresent(path)?.isSymbolicLink()) return callsUs(path);
  const block = `${START}${hookLine(basename(path))}\n${END}`;
  const text = read(path)?.replace(BLOCK, '');
  const firstLine = text && isExecutable(path) && SHELL_LINE.exec(text)?.[0];
  if (firstLine) {
    write(path, firstLine + block + text.slice(firstLine.length));
    return true;
  }
  // A hook in another language, or one that is switched off, keeps its bytes and mode beside ours.
  if (text !== undefined) {
    if (lstatIfPresent(path + ASIDE))
      throw usageError('hook_conflict', `Both ${path} and ${path}${ASIDE} exist. Remove one.`);
    renameSync(path, path + ASIDE);
  }
  mkdirSync(dirname(path), { recursive: true });
  write(
    path,
    (OWN_HEADER + (text === undefined ? '' : RUN_ASIDE)).replace('\n', () => `\n${block}`),
    0o755,
  );
  return true;
}

/** Leaves the hook as it would be had we never been there. */
export function removeFromHook(path: string): boolean {
  const text = lstatIfPresent(path)?.isFile() ? read(path) : undefined;
  if (text === undefined || !BLOCK.test(text)) return false;
  const rest = text.replace(BLOCK, '');
  if (rest === OWN_HEADER + RUN_ASIDE && existsSync(path + ASIDE)) renameSync(path + ASIDE, path);
  else if (rest === OWN_HEADER || rest === OWN_HEADER + RUN_ASIDE) rmSync(path);
  else write(path, rest);
  return true;
}

function isExecutable(path: string): boolean {
  return (statSync(path).mode & 0o100) !== 0;
}
