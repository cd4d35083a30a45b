import type { Evidence } from '../evidence.ts';
import { isCode, roleOf } from '../integrity/roles.ts';
import { type Ruling, when } from '../ruling.ts';
import { ran } from '../tests/identity.ts';
import { outcomesOf } from '../tests/idle.ts';
import { isFile, type Trial } from '../trial.ts';
import { showsFailure, testsOf } from '../verification.ts';
import { UNUSABLE } from './unusable.ts';

/**
 * `--prove seen`. Results show which tests ran. Any other file is shown to be read by breaking it: each test file
 * alone, since one that runs would cover for one that never does, and then the rest together.
 */
export async function proveSeen(trial: Trial, { tests, excused }: Evidence): Promise<Ruling> {
  const files = trial.changes.filter(({ after }) => isFile(after));
  if (files.length === 0)
    return { rejects: when(true, 'not_seen', 'No file was added or edited, so none can be shown to be seen.') };
  const outcomes = outcomesOf(tests?.declarations.after ?? [], tests?.results ?? []);
  const accountedFor = new Set([
    ...[...outcomes].flatMap(([{ path }, results]) => (results.some(ran) ? path : [])),
    ...[...(tests?.results.filter(ran) ?? []), ...(tests?.idle ?? [])].map(({ file }) => file),
  ]);
  const code = files.filter(({ path }) => isCode(path));
  const open = (code.length > 0 ? code : files).filter(({ path }) => !accountedFor.has(path));
  const rest = open.filter(({ path }) => roleOf(path) !== 'test');
  const groups = [
    ...open.filter((file) => !rest.includes(file)).map((file) => [file]),
    ...(rest.length > 0 ? [rest] : []),
  ];

  const unseen: string[] = [];
  const passing = (results = tests?.results ?? []): number =>
    results.filter(({ status }) => status === 'passed').length;
  for (const group of groups) {
    const broken = await Promise.all(group.map(({ path, after }) => trial.written(path, UNUSABLE, after?.mode)));
    const verification = await trial.run(await trial.candidateWith(broken), 'proving seen', {
      goesOn: () => excused.length > 0,
    });
    // With known failures the verifiers fail anyway, so only a loss of passing tests shows anything.
    const noticed =
      showsFailure(verification) && (excused.length === 0 || passing(testsOf(verification.runs)) < passing());
    if (!noticed) unseen.push(...group.map(({ path }) => path));
  }
  const message = 'is never run: the verifiers do not fail when it is made unusable';
  if (unseen.length > 0) return { rejects: unseen.map((path) => ({ code: 'not_seen', path, message })) };
  const shown = [
    ...(open.length < code.length ? ['the changed tests were reported by their runner'] : []),
    ...(open.length > 0
      ? [`the verifiers fail with ${open.length === 1 ? '1 file' : `${open.length} files`} made unusable`]
      : []),
  ];
  return { notes: [`Proved seen: ${shown.join('; ')}.`] };
}
