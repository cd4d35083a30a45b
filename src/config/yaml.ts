import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { readUpTo } from '../../base/json.ts';
import { Exit, Failure, messageOf, usageError } from '../../base/outcome.ts';

const LIMIT_BYTES = 1024 * 1024;

const MOST_ITEMS = 30_000;

export async function readYamlFile<T>(path: string, schema: z.ZodType<T>, code: string): Promise<T> {
  return parseYaml(await readText(path, code), path, schema, code);
}

/** The text of a small file that a person wrote. */
export async function readText(path: string, code: string): Promise<string> {
  return decodeText(await readUpTo(path, LIMIT_BYTES, 'file'), path, code);
}

export function decodeText(bytes: Uint8Array, path: string, code: string): string {
  if (bytes.length > LIMIT_BYTES) throw usageError(code, `${path} is larger than 1 MiB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw usageError(code, `${path} is not UTF-8. Save it as UTF-8.`);
  }
}

/** Parses and validates YAML that a person wrote. Every problem is reported, with its line. */
export function parseYaml<T>(text: string, file: string, schema: z.ZodType<T>, code: string): T {
  // The parser takes far more memory than the text, and time that grows with the square of a map's keys.
  const marks = text.match(/[[\]{},]|- |: |:$/gm)?.length ?? 0;
  if (marks > MOST_ITEMS) throw usageError(code, `${file} has more than ${MOST_ITEMS} keys and items.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const refuse = (problems: [offset: number, message: string][]): Failure =>
    new Failure(
      Exit.usage,
      { code, message: `${file} cannot be used.` },
      problems.map(([offset, message]) => ({
        code,
        message: `line ${lineCounter.linePos(offset).line || 1}: ${message}`,
      })),
    );

  // A warning here is a tag that YAML would drop, which turns the command `! grep x` into its opposite.
  const faults = [...document.errors, ...document.warnings].map(({ pos, message }): [number, string] => [
    pos[0],
    message,
  ]);
  let value: unknown;
  try {
    visit(document, {
      Scalar: (_, { tag, range }) => {
        if (tag === '!') faults.push([range?.[0] ?? 0, 'Quote a value that starts with "!".']);
      },
    });
    if (faults.length === 0) value = document.toJS() ?? {};
  } catch (error) {
    faults.push([0, messageOf(error)]);
  }
  if (faults.length > 0) throw refuse(faults);

  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const offsetOf = (path: PropertyKey[]): number => {
    if (path.length === 0) return 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? node.range[0] : offsetOf(path.slice(0, -1));
  };
  throw refuse(
    parsed.error.issues.flatMap((issue): [number, string][] =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => [
            offsetOf([...issue.path, key]),
            `"${key}" is not a key here. Keys are in snake_case.`,
          ])
        : [[offsetOf(issue.path), `${issue.path.join('.') || 'the file'}: ${issue.message}`]],
    ),
  );
}
