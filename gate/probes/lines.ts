import { byPath } from '../../base/git/change.ts';
import { someOf } from '../ruling.ts';
import type { Gap, Line, ProbeEvidence } from './evidence.ts';
import { OUT_OF_HAND, OUT_OF_TIME } from './rig.ts';
import type { Spot } from './spots.ts';
import type { Study } from './study.ts';

type Lines = Omit<ProbeEvidence, 'new_tests' | 'lifted'>;

export const placeOf = ({ path, line }: Line): string => `${path}:${line}`;

/** What a study showed of each line. "No test" is said only once every test has been heard. */
export function linesOf(study: Study, mayBeBuilt: boolean): Partial<Lines> {
  const { of, inquiry, probes, marks, stopped } = study;
  const { fates, reached, missed, outOfHand } = inquiry;
  if (of === 'change' && mayBeBuilt && reached.size === 0)
    return { not_measured: gapAt(marks, 'the tests may load a build of it') };
  const heardAll = inquiry.unheard().length === 0;
  const withFate = (fate: string): Spot[] => probes.filter((probe) => fates.get(probe) === fate);
  const unreached = marks.filter(({ id }) => !reached.has(id));
  const unswitched = probes.filter((probe) => outOfHand.has(probe.id) && fates.get(probe) !== 'caught');
  const unprovoked = new Set(inquiry.unprovoked(probes));
  const passed = probes.filter((probe) => (missed.has(probe) || unprovoked.has(probe)) && !unswitched.includes(probe));
  const survived = passed.filter((probe) => heardAll && inquiry.isOpen(probe));
  const unconfirmed = passed.filter(
    (probe) => fates.get(probe) === 'unfinished' || (!heardAll && inquiry.isOpen(probe)),
  );
  const untried = probes.filter((probe) => !fates.has(probe) && reached.has(probe.id));
  const unfinished = [...withFate('unfinished'), ...(heardAll ? untried : study.unsettled)];
  const inDoubt = new Set([...survived, ...unreached, ...unfinished].map(placeOf));
  return {
    of,
    caught: withFate('caught').length,
    survived: listed(survived),
    unconfirmed: listed(unconfirmed),
    unconfirmed_lines: inquiry.hasHeardAny && !heardAll ? distinct(unreached) : [],
    unreached: heardAll ? distinct(unreached) : [],
    caught_lines: distinct(withFate('caught').filter((probe) => !inDoubt.has(placeOf(probe)))),
    not_measured: [
      ...gapAt(unfinished, stopped ?? `${OUT_OF_TIME}, or a test hung`),
      ...gapAt(unswitched, OUT_OF_HAND),
    ],
  };
}

export function gapAt(lines: Line[], why: string): Gap[] {
  return lines.length > 0 ? [{ what: someOf(distinct(lines).map(placeOf)), why }] : [];
}

function listed(probes: Spot[]): ProbeEvidence['survived'] {
  return inOrder(probes).map(({ path, line, change }) => ({ path, line, change }));
}

function inOrder<T extends Line>(lines: T[]): T[] {
  return lines.toSorted((a, b) => byPath(a, b) || a.line - b.line);
}

function distinct(lines: Line[]): Line[] {
  return [...new Map(inOrder(lines).map(({ path, line }) => [placeOf({ path, line }), { path, line }])).values()];
}
