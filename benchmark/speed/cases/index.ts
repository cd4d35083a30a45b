import { usageError } from '../../../base/outcome.ts';
import type { Case } from '../case.ts';
import { APPLY_CASE } from './apply.ts';
import { CHECK_CASES } from './check.ts';
import { FLEET_CASES } from './fleet.ts';
import { GC_CASE } from './gc.ts';
import { JOB_CASES } from './jobs.ts';
import { LARGE_FILE_CASES } from './large-files.ts';
import { MCP_CASES } from './mcp.ts';
import { REVIEW_CASES } from './review.ts';
import { RUN_CASES } from './run.ts';
import { WATCH_CASE } from './watch.ts';

export const CASES: Case[] = [
  ...CHECK_CASES,
  ...RUN_CASES,
  ...REVIEW_CASES,
  ...LARGE_FILE_CASES,
  APPLY_CASE,
  ...FLEET_CASES,
  ...JOB_CASES,
  GC_CASE,
  WATCH_CASE,
  ...MCP_CASES,
];

/** A name picks that case, or else the family that it starts, as `check` does. No name picks all. */
export function selectCases(names: string[], cases: Case[]): Case[] {
  const picked = names.flatMap((name) => {
    const exact = cases.filter((each) => each.name === name);
    const found = exact.length > 0 ? exact : cases.filter((each) => each.name.startsWith(`${name}-`));
    if (found.length > 0) return found;
    throw usageError('unknown_case', `No case here is called "${name}". Choose from ${namesOf(cases)}.`);
  });
  return names.length === 0 ? cases : cases.filter((each) => picked.includes(each));
}

export function namesOf(cases: Case[]): string {
  return cases.map(({ name }) => name).join(', ');
}
