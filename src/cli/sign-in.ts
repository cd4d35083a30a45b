import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { currentAgy } from '../agy/index.ts';
import { signIn } from '../agy/login.ts';
import { models } from '../models/catalogue.ts';

/** Has agy sign in, then asks it from where a job runs. Gives the number of the account's models. */
export async function logIn(output: 1 | 2): Promise<number> {
  const agy = await currentAgy();
  process.stderr.write('Starting agy, to sign in for jobs. Once it shows its prompt, leave it with /exit.\n');
  await signIn(agy, output);
  return (await models({ refresh: true })).models.length;
}

/** Asks the person at the terminal whether to sign in, and gives whether they did. */
export async function offerSignIn(): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write('agy is not signed in for jobs. Sign in now, and carry on? [Y/n] ');
  const [answer = 'no'] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  lines.close();
  if (!/^\s*(y|yes)?\s*$/i.test(answer)) return false;
  return logIn(2).then(
    () => true,
    () => false,
  );
}
