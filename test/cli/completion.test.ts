import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import which from 'which';
import { buildProgram } from '../../src/cli/program.ts';
import { BIN, cli } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';

const folder = tempDir();
writeFileSync(join(folder, 'agy-gate'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
mkdirSync(join(folder, 'jobs/fix-parser-3f2a'), { recursive: true });
const env = { PATH: `${folder}:${process.env.PATH}`, AGY_GATE_HOME: folder };

/** Each prints what its shell offers at the end of the line in `$LINE`. */
const DRIVERS = {
  bash: `read -ra COMP_WORDS <<< "$LINE"; [[ $LINE == *" " ]] && COMP_WORDS+=(""); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _agy_gate; printf "%s\\n" "\${COMPREPLY[@]}"`,
  fish: 'complete -C "$LINE" | cut -f1',
};
const CASES: [string, string[]][] = [
  ['agy-gate doc', ['doctor']],
  ['agy-gate superv', []],
  ['agy-gate run x --verify-t', ['--verify-timeout']],
  ['agy-gate run --effort x', ['xhigh']],
  ['agy-gate run --prove ', ['fix', 'seen', 'tested']],
  ['agy-gate run --persona ora', ['oracle']],
  ['agy-gate personas ', ['list', 'show', 'validate']],
  ['agy-gate apply fix-', ['fix-parser-3f2a']],
  ['agy-gate completion z', ['zsh']],
];

for (const [shell, driver] of Object.entries(DRIVERS)) {
  test.runIf(which.sync(shell, { nothrow: true }))(`completes in ${shell}`, async () => {
    writeFileSync(join(folder, `${shell}.script`), (await cli(['completion', shell])).stdout);
    for (const [LINE, expected] of CASES) {
      const { stdout } = await execa(shell, ['-c', `source ${shell}.script; ${driver}`], {
        cwd: folder,
        env: { ...env, LINE },
      });
      expect([LINE, stdout.split('\n').filter(Boolean).sort()]).toEqual([LINE, expected]);
    }
  });
}

test('the zsh script names every option, and parses where zsh is installed', async () => {
  const { stdout } = await cli(['completion', 'zsh']);
  const options = (await buildProgram()).commands.flatMap((command) => command.createHelp().visibleOptions(command));
  expect(options.filter(({ long }) => !stdout.includes(`'${long}:`))).toEqual([]);
  if (which.sync('zsh', { nothrow: true })) await execa('zsh', ['-n'], { input: stdout });
});
