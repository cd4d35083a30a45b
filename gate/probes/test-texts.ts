import type { Declaration } from '../tests/declarations.ts';
import type { Trial } from '../trial.ts';
import type { Source } from './instrument.ts';
import type { TestText } from './subject.ts';

/** The code of tests that this tree declares. */
export async function textsOf(trial: Trial, tree: string, tests: Declaration[]): Promise<TestText[]> {
  const paths = [...new Set(tests.map(({ path }) => path))];
  const files = (await trial.texts(paths.map((path) => `${tree}:${path}`))).map((text = '') => text.split('\n'));
  return paths.map((path, at) => {
    const own = tests.filter((test) => test.path === path);
    return { path, text: own.flatMap(({ line, endLine }) => files[at]?.slice(line - 1, endLine) ?? []).join('\n') };
  });
}

export function changedText({ path, text, lines }: Required<Source>): TestText {
  return {
    path,
    text: text
      .split('\n')
      .filter((_, at) => lines.has(at + 1))
      .join('\n'),
  };
}
