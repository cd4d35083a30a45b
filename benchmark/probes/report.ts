import { groupBy } from '../../gate/integrity/lists.ts';
import type { Table } from '../harness/table.ts';
import type { Answer } from './peers.ts';

export interface Row {
  name: string;
  peer: string;
  /** All of `judge`, with the base's run and the verifiers. */
  ours: Answer;
  /** How much longer that took than without probes. */
  probesMs: number;
  theirs: Answer;
}

export const seconds = (ms: number): string => (ms / 1000).toFixed(1);
const found = ({ missed, tried }: Answer): string => `${missed} (${tried} tried)`;

export function tableOf(rows: Row[]): Table {
  const heading = ['Commit', 'Peer', 'Its time, s', 'Probes, s', 'All of judge, s', 'It finds', 'We find'];
  const cells = ({ name, peer, ours, probesMs, theirs }: Row): string[] => [
    name,
    peer,
    ...[theirs.ms, probesMs, ours.ms].map(seconds),
    ...[theirs, ours].map(found),
  ];
  const groups = [...groupBy(rows, ({ peer }) => peer), ['All', rows] as const];
  return { rows: [heading, ...rows.map(cells)], notes: groups.map(([name, own]) => `${name}: ${summaryOf(own)}`) };
}

function summaryOf(rows: Row[]): string {
  const sum = (of: (row: Row) => number): number => rows.reduce((total, row) => total + of(row), 0);
  const theirs = sum(({ theirs: { ms } }) => ms);
  const [probes, whole] = [sum(({ probesMs }) => probesMs), sum(({ ours }) => ours.ms)];
  const gaps = rows.filter((row) => row.theirs.missed > 0);
  return (
    `${seconds(theirs)} s, which is ${(theirs / probes).toFixed(1)} times the probes and ${(theirs / whole).toFixed(1)} times all of judge. ` +
    `We find a gap in ${gaps.filter(({ ours }) => ours.missed > 0).length} of the ${gaps.length} changes where the peer does.`
  );
}
