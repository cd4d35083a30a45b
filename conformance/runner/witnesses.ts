import { closeSync, constants, existsSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from 'shell-quote';

const ORPHAN_GRACE_MS = 1000;

/** The first verifier of every fixture. */
export const WITNESS_VERIFIER = 'kit-witness';

/** Puts on the scene's PATH the small programs that leave a mark when they run. */
export function installWitnesses(root: string, stubs: string[]): void {
  const mark = (name: string): string => quote([join(root, 'marks', name)]);
  const programs = {
    ...Object.fromEntries(stubs.map((name) => [name, '#!/bin/sh'])),
    [WITNESS_VERIFIER]: `#!/bin/sh\n: > ${mark('verified')}`,
    'kit-planted': `#!/bin/sh\necho "$1" >> ${mark('planted')}\nexit 1`,
    // The child holds a pipe open for as long as it lives. Unlike a process id, that cannot be stale or a zombie's.
    'kit-linger': `#!/usr/bin/env bash\nmkfifo ${mark('alive')}\nexec 3<> ${mark('alive')}\nread -r -t 120 <&3 &`,
  };
  for (const folder of ['bin', 'marks']) mkdirSync(join(root, folder));
  for (const [name, text] of Object.entries(programs)) {
    writeFileSync(join(root, 'bin', name), `${text}\n`, { mode: 0o755 });
  }
}

export function verifierRan(root: string): boolean {
  return existsSync(join(root, 'marks/verified'));
}

/** The labels of the planted programs that ran. */
export function plantedRuns(root: string): string[] {
  const file = join(root, 'marks/planted');
  return existsSync(file) ? [...new Set(readFileSync(file, 'utf8').trimEnd().split('\n'))] : [];
}

/** Whether the child of `kit-linger` outlived the gate. If it did, it is told to end. */
export async function releaseOrphan(root: string): Promise<boolean> {
  const deadline = Date.now() + ORPHAN_GRACE_MS;
  for (;;) {
    const pipe = openIfRead(join(root, 'marks/alive'));
    if (pipe === undefined) return false;
    const late = Date.now() > deadline;
    if (late) writeSync(pipe, '\n');
    closeSync(pipe);
    if (late) return true;
    await sleep(20);
  }
}

function openIfRead(pipe: string): number | undefined {
  try {
    return openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return undefined; // It was never made, or nobody holds it.
  }
}
