import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shell-quote';
import { BIN } from '../support/cli.ts';

export const KIT = fileURLToPath(new URL('../../conformance', import.meta.url));
export const OURS = quote([process.execPath, BIN]);

export const scratch = (): string => mkdtempSync(join(tmpdir(), 'kit '));

/** An executable bash script. */
export function script(body: string): string {
  const file = join(scratch(), 'gate.sh');
  writeFileSync(file, `#!/usr/bin/env bash\n${body}\n`, { mode: 0o755 });
  return file;
}
