import { PASSED } from '../../../../base/outcome.ts';
import { usersGeminiFolder } from '../../../agy/folders.ts';
import { hasToken, signOut } from '../../../agy/sign-in.ts';
import { plural } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { logIn } from '../../sign-in.ts';

export const define: Define = (command) => {
  command
    .option('--logout', 'remove that sign-in, and every copy of it')
    .action(async ({ logout, json }: { logout?: boolean; json?: boolean }) => {
      if (logout) {
        signOut();
        const rest = hasToken(usersGeminiFolder())
          ? " Jobs now use agy's own token file; sign out in agy to end that."
          : '';
        return finish(command, PASSED, () => `The sign-in for jobs is removed.${rest}`);
      }
      const count = await logIn(json ? 2 : 1);
      finish(
        command,
        { ...PASSED, models: count },
        () => `Signed in for jobs, with ${plural(count, 'model')}. Next: agy-gate doctor`,
      );
    });
};
