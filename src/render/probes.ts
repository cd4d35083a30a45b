import type { Line, ProbeEvidence } from '../../gate/probes/evidence.ts';
import { someOf } from '../../gate/ruling.ts';
import { capped, oneLine, plural } from './text.ts';

export type Mark = 'caught' | 'survived' | 'unreached' | 'unconfirmed';

const MOST_LINES = 10;
const TOO_LITTLE_TIME = 'Other tests may do better: give --probe-time more to try them all';

/** What the probes showed, as one line for each place that a person could act on. */
export function probeLines(probes: ProbeEvidence | null | undefined): string[] {
  if (!probes) return [];
  const { caught, survived, unconfirmed, unconfirmed_lines, unreached, unprobed = [], removed = [], lifted } = probes;
  const tried = caught + survived.length + unconfirmed.length;
  const what = `${plural(tried, 'wrong version')} of ${probes.of === 'change' ? 'the changed lines' : 'the code under the new tests'}`;
  const byOthers =
    caught > 0 && probes.new_tests === 'notice_nothing' ? ', though not by an assertion of the new tests' : '';
  return [
    ...(tried > 0 ? [`${caught} of ${what} ${tried === 1 ? 'was' : 'were'} caught${byOthers}`] : []),
    ...capped(
      survived.map(({ path, line, change }) => oneLine(`${path}:${line}  no test notices ${change}`)),
      MOST_LINES,
    ),
    ...capped(
      unconfirmed.map(({ path, line, change }) => oneLine(`${path}:${line}  the tests tried miss ${change}`)),
      MOST_LINES,
    ),
    ...capped(stretches(unreached, 'no test reaches'), MOST_LINES),
    ...capped(stretches(unconfirmed_lines, 'the tests tried do not reach'), MOST_LINES),
    ...(unconfirmed.length + unconfirmed_lines.length > 0 ? [TOO_LITTLE_TIME] : []),
    ...(unprobed.length > 0 ? [oneLine(`No wrong version was tried of ${someOf(runsOf(unprobed).map(placeOf))}`)] : []),
    ...(removed.length > 0
      ? [oneLine(`No probe can try the code that was removed at ${someOf(runsOf(removed).map(placeOf))}`)]
      : []),
    ...capped(
      lifted.map(({ path, test }) => oneLine(`${path}  "${test}" was reworked, and catches all that it did`)),
      MOST_LINES,
    ),
  ];
}

/** Lines that follow each other. */
type Run = Line & { last: number };

const placeOf = ({ path, line, last }: Run): string => (last > line ? `${path}:${line}-${last}` : `${path}:${line}`);

function stretches(lines: Line[], finding: string): string[] {
  return runsOf(lines).map((run) =>
    oneLine(`${placeOf(run)}  ${finding} ${run.last > run.line ? 'these lines' : 'this line'}`),
  );
}

function runsOf(lines: Line[]): Run[] {
  const runs: Run[] = [];
  for (const { path, line } of lines) {
    const run = runs.at(-1);
    if (run?.path === path && run.last === line - 1) run.last = line;
    else runs.push({ path, line, last: line });
  }
  return runs;
}

/** Each line of a patch, with what the probes found of it if it is an added line that they tried. */
export function markedLines(
  patch: string,
  probes: Partial<ProbeEvidence> | null | undefined,
): { text: string; mark?: Mark }[] {
  const { caught_lines: caught = [], survived = [], unreached = [] } = probes ?? {};
  const unconfirmed = [...(probes?.unconfirmed ?? []), ...(probes?.unconfirmed_lines ?? [])];
  const marks = new Map(
    Object.entries({ caught, unconfirmed, survived, unreached }).flatMap(([mark, lines]) =>
      lines.map(({ path, line }) => [`${line} ${path}`, mark as Mark] as const),
    ),
  );
  let path = '';
  let line = 0;
  return patch.split('\n').map((text) => {
    if (text.startsWith('diff --git ')) line = 0;
    else if (text.startsWith('@@ ')) line = Number(/ \+(\d+)/.exec(text)?.[1]);
    else if (line === 0 && text.startsWith('+++ ')) path = unquoted(text.slice(4).replace(/\t$/, '')).slice(2);
    else if (line > 0 && text.startsWith(' ')) line++;
    else if (line > 0 && text.startsWith('+')) return { text, mark: marks.get(`${line++} ${path}`) };
    return { text };
  });
}

/** git writes an unusual path as a C string, with its bytes in octal. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  const bytes = (run: string): string =>
    Buffer.from(
      run
        .split('\\')
        .slice(1)
        .map((octal) => Number.parseInt(octal, 8)),
    ).toString();
  return path.slice(1, -1).replace(/(?:\\[0-7]{3})+|\\(.)/g, (run, escaped?: string) => escaped ?? bytes(run));
}
