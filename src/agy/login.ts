import { mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { removeTree } from '../../base/files.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { stateFolder } from '../state/folders.ts';
import { agyEnvironment, fileTokenVariables } from './environment.ts';
import type { Agy } from './find.ts';
import { withHome } from './home.ts';
import { hasToken, loginFolder } from './sign-in.ts';

/**
 * Hands the terminal to agy, which signs in only in its interactive program, and keeps the token that it writes.
 * The sign-in that was there stays until there is a new one. `output` is the descriptor that agy draws on.
 */
export async function signIn(agy: Agy, output: 1 | 2): Promise<void> {
  const draft = mkdtempSync(join(stateFolder(), 'signing-in-'));
  const [gemini, cwd] = [join(draft, 'gemini'), join(draft, 'empty')];
  // Ctrl-C is one way to leave agy, and reaches us too.
  const stay = (): void => {};
  process.on('SIGINT', stay);
  try {
    mkdirSync(cwd);
    await withHome({ gemini, sandboxed: false }, ({ folder }) => {
      const env = { ...agyEnvironment(), ...fileTokenVariables(agy.version), HOME: folder, PWD: cwd };
      return execa(agy.bin, { cwd, env, extendEnv: false, stdio: [0, output, 2], reject: false });
    });
    if (!hasToken(gemini)) {
      const message =
        'agy ended without signing in. Run `agy-gate login` in a terminal, and leave agy only once it shows its prompt.';
      throw new Failure(Exit.signedOut, { code: 'signed_out', message });
    }
    removeTree(loginFolder());
    renameSync(gemini, loginFolder());
  } finally {
    process.off('SIGINT', stay);
    removeTree(draft);
  }
}
