import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/repo.ts';
import { onTerminal } from './support.ts';
import { COMMIT, newUser } from './user.ts';

const ITEM = 'service gemini account antigravity';

test('a user whose sign-in is in a keyring gets to a passed job by doing what is printed', async () => {
  const steps = [{ shell: `secret-tool lookup ${ITEM} || cat ~/.local/share/keyrings/* || echo unreachable > a.txt` }];
  const envelope = { files_changed: [{ path: 'a.txt', change: 'modified' }] };
  const user = newUser({ needsSignIn: true, turns: [{ steps, envelope }] });
  writeFiles(user.home, { 'app/a.txt': 'old\n' });
  await user.own();
  const job = `agy-gate run 'Change a' --verify 'grep unreachable a.txt'`;
  const session = `
    printf password | gnome-keyring-daemon --unlock --components=secrets >/dev/null
    printf made-up-token | secret-tool store --label agy ${ITEM}
    cd app && ${COMMIT}
    agy models >/dev/null; echo "agy=$?"
    ${job} >job.log 2>&1 </dev/null; echo "job=$? $(grep -o 'agy-gate login' job.log)"; rm job.log
    said=$(agy-gate doctor); echo "doctor=$?"
    $(grep -o 'agy-gate [a-z]*$' <<<"$said" | head -1); echo "followed=$?"
    agy-gate doctor; echo "doctor=$?"
    ${job}; echo "job=$?"
    echo "keyring=$(secret-tool lookup ${ITEM})"`;
  const desktop = user.shell(quote(['dbus-run-session', '--', 'bash', '-c', session]));
  const { stdout } = await onTerminal(desktop, { cwd: user.home }, { 'Signed in.': '/exit' });
  expect(stdout.match(/\b(agy|job|doctor|followed|keyring)=.*/g), stdout).toEqual([
    ...['agy=0', 'job=18 agy-gate login', 'doctor=2', 'followed=0', 'doctor=0', 'job=0', 'keyring=made-up-token'],
  ]);
  expect(existsSync(join(user.home, '.gemini'))).toBe(false);
});
