import type { ProbeEvidence } from './evidence.ts';
import { distinct, gapAt, inOrder, placeOf } from './places.ts';
import { OUT_OF_HAND, OUT_OF_TIME } from './rig.ts';
import type { Spot } from './spots.ts';
import type { Study } from './study.ts';

type Lines = Omit<ProbeEvidence, 'new_tests' | 'lifted'>;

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
  // That the time ran out goes without saying for what is listed as unconfirmed.
  const needsNoReason = inquiry.hasHeardAny && (stopped?.startsWith(OUT_OF_TIME) ?? true);
  const unfinished = [...withFate('unfinished'), ...(heardAll || needsNoReason ? untried : study.unsettled)];
  const inDoubt = new Set([...survived, ...unreached, ...unfinished].map(placeOf));
  const unconfirmedLines = inquiry.hasHeardAny && !heardAll ? unreached : [];
  const told = new Set(needsNoReason ? [...unconfirmed, ...unconfirmedLines].map(placeOf) : []);
  const untold = unfinished.filter((spot) => !told.has(placeOf(spot)));
  const hasVerdict = (probe: Spot): boolean => (fates.get(probe) ?? 'idle') !== 'idle';
  const answered = new Set([...inDoubt, ...[...probes.filter(hasVerdict), ...unswitched].map(placeOf)]);
  const unprobed = marks
    .flatMap(({ id, path, lines = [] }) => (reached.has(id) ? lines.map((line) => ({ path, line })) : []))
    .filter((line) => !answered.has(placeOf(line)));
  return {
    of,
    caught: withFate('caught').length,
    survived: listed(survived),
    unconfirmed: listed(unconfirmed),
    unconfirmed_lines: distinct(unconfirmedLines),
    unreached: heardAll ? distinct(unreached) : [],
    unprobed: distinct(unprobed),
    caught_lines: distinct(withFate('caught').filter((probe) => !inDoubt.has(placeOf(probe)))),
    not_measured: [...gapAt(untold, stopped ?? `${OUT_OF_TIME}, or a test hung`), ...gapAt(unswitched, OUT_OF_HAND)],
  };
}

function listed(probes: Spot[]): ProbeEvidence['survived'] {
  return inOrder(probes).map(({ path, line, change }) => ({ path, line, change }));
}
