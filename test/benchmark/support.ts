import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { tempDir } from '../support/repo.ts';

const MAIN = fileURLToPath(new URL('../../dist/bench/main.cjs', import.meta.url));

export const bench = (...args: string[]) => execa(process.execPath, [MAIN, ...args], { reject: false });

export const benchJson = async (...args: string[]) => JSON.parse((await bench(...args, '--json')).stdout);

export function shellProgram(script: string) {
  const path = join(tempDir(), 'program');
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}
