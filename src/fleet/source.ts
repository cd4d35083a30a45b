import * as z from 'zod';
import { describeIssues } from '../../base/json.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { readYamlFile } from '../config/yaml.ts';
import { type Fleet, FleetSchema } from './schema.ts';

const CODE = 'bad_fleet';

/** Something wrong with the fleet, and where. */
export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** How YAML takes a bare `{file}`: as a map, or inside `[ ]` as no YAML at all. */
const MISREAD_BRACES = /Expected text|received object|flow[- ]|Unexpected scalar/;
const QUOTE_BRACES = { code: CODE, message: 'In YAML, quote a value that starts with {file}, or has it inside [ ].' };

export async function readFleet(source: string | Fleet): Promise<Fleet> {
  try {
    return await parse(source, FleetSchema);
  } catch (error) {
    const reasons = typeof source === 'string' && error instanceof Failure ? error.reasons : [];
    if (reasons.some(({ message }) => MISREAD_BRACES.test(message))) reasons.push(QUOTE_BRACES);
    throw error;
  }
}

/** Throws the problems that only planning could find, worded and placed like those of the schema. */
export async function refuse(source: string | Fleet, problems: Problem[]): Promise<never> {
  const complaints = z.unknown().superRefine((_, context) => {
    for (const problem of problems) context.addIssue({ code: 'custom', ...problem });
  });
  await parse(source, complaints);
  throw new Error('A fleet was refused without a problem.');
}

async function parse<T>(source: string | Fleet, schema: z.ZodType<T>): Promise<T> {
  if (typeof source === 'string') return readYamlFile(source, schema, CODE);
  const parsed = schema.safeParse(source);
  if (parsed.success) return parsed.data;
  const details = describeIssues(parsed.error).map((message) => ({ code: CODE, message }));
  throw new Failure(Exit.usage, { code: CODE, message: 'The fleet cannot be used.' }, details);
}
