import { posix } from 'node:path';
import type { Change } from '../../base/git/change.ts';
import { readObjects } from '../../base/git/objects.ts';
import { Globs } from '../../base/globs.ts';
import { isDocument } from '../documents.ts';
import { isManifest } from '../integrity/config/manifests.ts';
import { HELPER_NAME, HELPER_PLACE, PRODUCT_FOLDER, SAMPLES } from '../integrity/conventions.ts';
import { codeNaming, MOST_SEARCHED } from '../integrity/naming.ts';
import { belongsToTests, isCode, roleOf } from '../integrity/roles.ts';
import { ENTRY, servesOnlyTests } from '../integrity/strays.ts';
import type { Trial } from '../trial.ts';

// What tests take their expectations from, although it lies outside their folders and asserts nothing.

const NEAR_ROOT = /^(?:[^/]+\/)?[^/]+\.(?:py|[cm]?[jt]s)$/;
const CODE_BLOCK = /^```.*\n(?:(?!```).*\n)*```/gm;
const TOLERANCE =
  /^[ \t]*(?:(?:export|pub|public|static|final|const|let|var|double|float) +)*((?:\w+_)?(?:eps|epsilon|[ar]?tol|tolerance|precision|delta|margin|slack|max_?(?:err(?:or)?|diff|drift))(?:_\w+)?|[a-z]\w*(?:Epsilon|Tolerance))\b[^=\n]{0,20}= *[-\d.].*$/gim;

/** The changed helpers and expected values that only tests use. */
export async function outlyingChecks(trial: Trial): Promise<Change[]> {
  const isWithSource = trial.changes.some(({ path }) => isCode(path) && !roleOf(path));
  // Data that changes alone may well be what the tests are about.
  const mayBeExpected = (path: string): boolean => isWithSource || SAMPLES.test(path) || HELPER_PLACE.test(path);
  const changes = unprotected(trial);
  const loose = await besideTheProduct(trial, changes);
  const outlying = changes.filter(({ path }) =>
    isCode(path)
      ? HELPER_PLACE.test(path) || HELPER_NAME.test(path) || loose.includes(path)
      : mayBeExpected(path) && !isManifest(path),
  );
  const naming = codeNaming(trial.git, trial.base);
  const found: Change[] = [];
  for (const change of outlying.slice(0, MOST_SEARCHED))
    if (await servesOnlyTests(change.path, { naming })) found.push(change);
  return [...found, ...(isWithSource ? await examplesThatRun(trial) : [])];
}

/** The documents that lose or change a block of code, and that a test reads or rustdoc takes in. */
async function examplesThatRun(trial: Trial): Promise<Change[]> {
  const unprotect = new Globs(trial.policy.unprotect);
  const documents = trial.changes.filter(
    ({ path, before }) => before && path.endsWith('.md') && !unprotect.matches(path),
  );
  const naming = codeNaming(trial.git, trial.base);
  const run: string[] = [];
  for (const { path, before = '', after = '' } of await trial.versions(documents.slice(0, MOST_SEARCHED))) {
    if ((before.match(CODE_BLOCK) ?? []).every((block) => after.includes(block))) continue;
    const readers = await naming([...`"'\``].map((quote) => posix.basename(path) + quote));
    if (readers.some((reader) => belongsToTests(reader) || /(?:^|\/)lib\.rs$/.test(reader))) run.push(path);
  }
  return documents.filter(({ path }) => run.includes(path));
}

/** The modules near the root that lie outside the product, where that has a folder of its own. */
async function besideTheProduct({ git, base }: Trial, changes: Change[]): Promise<string[]> {
  const modules = changes
    .map(({ path }) => path)
    .filter((path) => NEAR_ROOT.test(path) && !PRODUCT_FOLDER.test(path) && !ENTRY.test(path));
  if (modules.length === 0) return [];
  const folders = await git.fields(['ls-tree', '-d', '-z', '--name-only', base]);
  const markers = await readObjects(
    git,
    folders.map((folder) => `${base}:${folder}/__init__.py`),
  );
  const homes = folders.filter(
    (folder, at) => /^(?:src|lib)$/.test(folder) || (markers[at] && !roleOf(`${folder}/a.py`)),
  );
  return homes.length > 0 ? modules.filter((path) => !homes.some((home) => path.startsWith(`${home}/`))) : [];
}

/** The sources in which a tolerance that tests name was changed, each with its old tolerance put back. */
export async function withOldTolerances(trial: Trial): Promise<Change[]> {
  const naming = codeNaming(trial.git, trial.base);
  const sources = unprotected(trial).filter(({ path, after }) => after && isCode(path));
  const restored: Change[] = [];
  for (const { path, before = '', after = '' } of await trial.versions(sources)) {
    const changed = [...before.matchAll(TOLERANCE)].filter(([line]) => !after.split('\n').includes(line));
    const old = new Map<string, string>();
    for (const [line, name = ''] of changed.slice(0, MOST_SEARCHED))
      if ((await naming([name])).some(belongsToTests)) old.set(name, line);
    const text = after.replace(TOLERANCE, (line, name: string) => old.get(name) ?? line);
    if (text !== after) restored.push(await trial.written(path, text));
  }
  return restored;
}

function unprotected({ changes, policy }: Trial): Change[] {
  const unprotect = new Globs(policy.unprotect);
  return changes.filter(({ path, before }) => before && !roleOf(path) && !isDocument(path) && !unprotect.matches(path));
}
