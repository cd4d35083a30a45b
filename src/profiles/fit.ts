import { braceExpand } from 'minimatch';
import { Globs } from '../../base/globs.ts';
import { usageError } from '../../base/outcome.ts';
import { roleOf } from '../../gate/integrity/index.ts';
import { type Config, toList } from '../config/schema.ts';
import type { Profile } from './schema.ts';

/** What a profile can ask of a job, from flags or configuration. */
export type ProfileInputs = Pick<Config, 'only' | 'verify' | 'prove'>;

export const INPUTS: Record<Profile['requires'][number], { flag: string; isIn(inputs: ProfileInputs): boolean }> = {
  only: { flag: '--only GLOB', isIn: ({ only }) => toList(only).length > 0 },
  verify: { flag: '--verify COMMAND', isIn: ({ verify }) => toList(verify).length > 0 },
  'prove-fix': { flag: '--prove fix', isIn: ({ prove }) => toList(prove).includes('fix') },
};

export const SHAPES: Record<Profile['path_shape'], { rule: string; fits(glob: string): boolean }> = {
  any: { rule: 'any paths', fits: () => true },
  bounded: {
    rule: 'less than the whole repository, such as src/ or "**/*.py"',
    fits: (glob) => !new Globs([glob]).matches('any folder/at all/any.file'),
  },
  tests: {
    rule: 'tests alone, such as test/ or "**/*.test.ts"',
    fits: (glob) => braceExpand(glob).every(namesTests),
  },
};

/** A profile may refuse a job, or ask more proof of it. It never loosens the job's terms. */
export function requireFit({ name, requires, path_shape }: Profile, inputs: ProfileInputs): void {
  const missing = requires.filter((input) => !INPUTS[input].isIn(inputs)).map((input) => INPUTS[input].flag);
  if (missing.length > 0)
    throw usageError('profile_input_missing', `The ${name} profile needs ${missing.join(' and ')}.`);
  const { rule, fits } = SHAPES[path_shape];
  const misfit = toList(inputs.only).find((glob) => !fits(glob));
  if (misfit === undefined) return;
  throw usageError(
    'profile_path_shape',
    `With the ${name} profile, --only covers ${rule}. Narrow "${misfit}", or leave out --profile.`,
  );
}

/** Whether a path that the glob stands for is a test or a test's helper, whatever fills its wildcards. */
function namesTests(glob: string): boolean {
  const sample = glob
    .replace(/^\.\/|\/$/g, '')
    .replace(/\.\*$/, '.js')
    .replace(/\*+|\?/g, 'x');
  return [sample, `${sample}.js`, `${sample}/x.js`].some((path) => ['test', 'support'].includes(roleOf(path) ?? ''));
}
