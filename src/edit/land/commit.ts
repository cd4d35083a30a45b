import type { Git } from '../../../base/git/git.ts';
import { isEnabled, type Repository } from '../../../base/git/repository.ts';
import { messageOf, prerequisiteError } from '../../../base/outcome.ts';
import { redactSecrets } from '../../../base/secrets/index.ts';
import { capped, printable } from '../../render/text.ts';
import { UNCOMMITTED } from '../../workspace/refs.ts';

const SUBJECTS_READ = 50;
const BODY_WIDTH = 72;
const BODY_LINES = 60;
const BODY_CHARACTERS = 4000;

/** The subjects that people last wrote on the way to `commit`. */
export async function earlierSubjects(git: Git, commit: string): Promise<string[]> {
  const format = ['--no-merges', '--no-commit-header', '--format=%an%x00%s', `--max-count=${4 * SUBJECTS_READ}`];
  const commits = (await git.text(['rev-list', ...format, commit])).split('\n').map((line) => line.split('\0'));
  const written = commits.filter(
    ([author = '', subject = '']) =>
      !author.endsWith('[bot]') && subject !== UNCOMMITTED && !/^(v?\d+\.\d|Revert ")/.test(subject),
  );
  return written.slice(0, SUBJECTS_READ).map(([, subject = '']) => subject);
}

/** `requests` are the task and its follow-ups. They are the user's own words, unlike the worker's account. */
export async function commitMessage(
  subject: string,
  requests: string[],
  trailers: Record<string, string>,
): Promise<string> {
  const asked = printable(await redactSecrets(requests.map((text) => text.trim()).join('\n\n')));
  const isRepeated = subject.toLowerCase().includes(asked.toLowerCase().replace(/\.$/, ''));
  const start = asked.length > BODY_CHARACTERS ? `${asked.slice(0, BODY_CHARACTERS).replace(/\s+\S*$/, '')} …` : asked;
  const body = isRepeated ? [] : [capped(await wrapped(start), BODY_LINES).join('\n')];
  const ending = Object.entries(trailers).map(([key, value]) => `${key}: ${value}`);
  return [subject, ...body, ending.join('\n')].join('\n\n');
}

/** Prose is wrapped as git's tools expect. A text with code or a layout of its own is left as it is. */
async function wrapped(text: string): Promise<string[]> {
  const lines = text.split('\n');
  if (/^([ \t]|```)/m.test(text) || lines.every(({ length }) => length <= BODY_WIDTH)) return lines;
  const { default: wrap } = await import('wrap-ansi');
  return wrap(text, BODY_WIDTH).split('\n');
}

/** Our git drops these with the rest of its variables, but they are part of who the user is. */
function identityVariables(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)$/.test(name)),
  );
}

/** The user as `Name <address>`, if git knows them. */
export async function identityOf(git: Git, role = 'GIT_COMMITTER_IDENT'): Promise<string | undefined> {
  const identity = await git.text(['var', role], { env: identityVariables(), answers: [128] });
  return identity.replace(/ \d+ [+-]\d+$/, '') || undefined;
}

export async function requireIdentity({ git }: Repository): Promise<void> {
  for (const role of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT']) {
    if (await identityOf(git, role)) continue;
    throw prerequisiteError(
      'no_identity',
      'git does not know who you are. Fix: git config --global user.name "NAME"; git config --global user.email ADDRESS',
    );
  }
}

/** Commits as `git commit` would, with the user's name and signature, but without their hooks. */
export async function commitAsUser(
  repository: Repository,
  tree: string,
  parent: string,
  message: string,
): Promise<string> {
  const signs = isEnabled(repository, 'commit.gpgsign') ?? false;
  const args = ['commit-tree', signs ? '--gpg-sign' : '--no-gpg-sign', '-p', parent, tree];
  return repository.git.text(args, { input: `${message}\n`, env: identityVariables() }).catch((error: unknown) => {
    if (!signs || !/sign|gpg|ssh|key/i.test(messageOf(error))) throw error;
    throw prerequisiteError('signing_failed', `commit.gpgSign is set, but git could not sign.\n${messageOf(error)}`);
  });
}
