import * as z from 'zod';
import { usageError } from '../../base/outcome.ts';
import type { TurnRequest } from './turn.ts';

type Schema = Record<string, unknown>;

/** agy turns the schema into a Gemini function declaration. Its structure and these keywords are known to survive. */
const PLAIN_KEYWORDS = ['title', 'description', 'minLength', 'maxLength', 'minimum', 'maximum', 'nullable'];
/** It travels as one argument, which Linux caps at 128 KiB. */
const SIZE_LIMIT_BYTES = 100_000;
const NODE_LIMIT = 10_000;
const DEPTH_LIMIT = 64;

/** The value of `--json-schema`. What cannot be said in the known keywords is left open, for the caller to check. */
export function answerSchema({ schema, jsonSchema }: Pick<TurnRequest, 'schema' | 'jsonSchema'>): string | undefined {
  const source = jsonSchema ?? (schema && z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
  if (!source) return undefined;
  const reduced = new Reducer(source).reduce(source, []);
  if (reduced.type !== 'object') {
    throw usageError('bad_schema', 'agy needs a schema whose root has "type": "object". Wrap yours in a property.');
  }
  const text = JSON.stringify(reduced);
  if (Buffer.byteLength(text) > SIZE_LIMIT_BYTES) throw tooLarge();
  return text;
}

class Reducer {
  readonly #root: object;
  #nodes = 0;

  constructor(root: object) {
    this.#root = root;
  }

  reduce(node: unknown, ancestors: unknown[]): Schema {
    if (!isSchema(node)) return {};
    if (++this.#nodes > NODE_LIMIT || ancestors.length > DEPTH_LIMIT) throw tooLarge();
    if (ancestors.includes(node)) return ownKeywords({ type: node.type });
    const inner = (child: unknown): Schema => this.reduce(child, [...ancestors, node]);
    const own = ownKeywords(node);
    if (isSchema(node.properties)) {
      own.properties = Object.fromEntries(Object.entries(node.properties).map(([key, value]) => [key, inner(value)]));
    }
    if (own.type === 'array') own.items = inner(node.items);
    const choices = [...listOf(node.anyOf), ...listOf(node.oneOf)].map(inner);
    const parts = [this.#target(node.$ref), ...listOf(node.allOf)].map(inner);
    return [...parts, anyOf(choices), own].reduce(both);
  }

  #target(reference: unknown): unknown {
    if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
    const keys = reference.split('/').slice(1);
    return keys.reduce<unknown>(
      (node, key) => (node as Schema | undefined)?.[key.replaceAll('~1', '/').replaceAll('~0', '~')],
      this.#root,
    );
  }
}

function ownKeywords(node: Schema): Schema {
  // zod gives every integer the bounds of a safe one, which tell the model nothing.
  const says = (value: unknown): boolean => value !== undefined && Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER;
  const kept = Object.fromEntries(PLAIN_KEYWORDS.filter((key) => says(node[key])).map((key) => [key, node[key]]));
  const types = [node.type ?? []].flat();
  const [type, ...otherTypes] = types.filter((name) => name !== 'null');
  const values = ('const' in node ? [node.const] : listOf(node.enum)).filter((value) => value !== null);
  const strings = values.length > 0 && values.every((value) => typeof value === 'string' && value !== '');
  return {
    ...(type !== undefined && otherTypes.length === 0 && { type }),
    ...(types.includes('null') && { nullable: true }),
    ...(strings && { type: 'string', enum: values }),
    ...(Array.isArray(node.required) && { required: node.required }),
    ...(node.additionalProperties === false && { additionalProperties: false }),
    ...kept,
  };
}

function both(a: Schema, b: Schema): Schema {
  const merged = { ...a, ...b };
  if (a.properties && b.properties) merged.properties = { ...a.properties, ...b.properties };
  if (a.required && b.required) merged.required = [...new Set([...listOf(a.required), ...listOf(b.required)])];
  return merged;
}

/** One schema that admits each of the choices. */
function anyOf(choices: Schema[]): Schema {
  const real = choices.filter(({ type, nullable }) => type || !nullable);
  const [first = {}] = real;
  const nullable = choices.some((choice) => choice.nullable) && { nullable: true };
  if (real.length <= 1) return { ...first, ...nullable };
  if (real.some(({ type }) => type !== first.type)) return {};
  const widest: Schema = { type: first.type, ...nullable };
  if (real.every((choice) => choice.enum)) widest.enum = [...new Set(real.flatMap((choice) => choice.enum))];
  if (first.type === 'array') widest.items = anyOf(real.map(({ items }) => items).filter(isSchema));
  if (first.type !== 'object') return widest;
  const shapes = real.map(({ properties }) => properties).filter(isSchema);
  const keys = [...new Set(shapes.flatMap(Object.keys))];
  return {
    ...widest,
    properties: Object.fromEntries(keys.map((key) => [key, anyOf(shapes.map((shape) => shape[key]).filter(isSchema))])),
    required: keys.filter((key) => real.every(({ required }) => listOf(required).includes(key))),
  };
}

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function tooLarge(): Error {
  return usageError(
    'bad_schema',
    `With its references filled in, the schema passes ${SIZE_LIMIT_BYTES / 1000} kB or ${DEPTH_LIMIT} levels. Simplify it.`,
  );
}
