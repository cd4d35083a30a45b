import { expect, test } from 'vitest';
import * as z from 'zod';
import { answerSchema } from '../../src/agy/answer-schema.ts';

const reduced = (request: Parameters<typeof answerSchema>[0]) => JSON.parse(answerSchema(request) ?? '');

test('a zod schema keeps only the keywords known to work', () => {
  const schema = z.strictObject({
    pattern: z.string().regex(/a/).max(9).describe('A property named like a keyword'),
    line: z.int().min(1),
    level: z.literal([1, 2]),
    kind: z.union([z.literal('a'), z.literal('b')]),
    links: z.array(z.url()).max(3).nullable().optional(),
  });
  expect(reduced({ schema })).toEqual({
    type: 'object',
    additionalProperties: false,
    required: ['pattern', 'line', 'level', 'kind'],
    properties: {
      pattern: { type: 'string', maxLength: 9, description: 'A property named like a keyword' },
      line: { type: 'integer', minimum: 1 },
      level: { type: 'number' },
      kind: { type: 'string', enum: ['a', 'b'] },
      links: { type: 'array', items: { type: 'string' }, nullable: true },
    },
  });
});

test('references are filled in, recursion ends, and a choice of objects admits each', () => {
  const shape = (name: string) => ({
    type: 'object',
    properties: { is: { const: name }, [name]: { type: ['string', 'null'] } },
    required: ['is', name],
  });
  const jsonSchema = {
    type: 'object',
    properties: { pet: { $ref: '#/$defs/pet' }, parent: { $ref: '#' } },
    $defs: { pet: { oneOf: [shape('cat'), shape('dog')] } },
  };
  const text = { type: 'string', nullable: true };
  expect(reduced({ jsonSchema }).properties).toEqual({
    parent: { type: 'object' },
    pet: {
      type: 'object',
      properties: { is: { type: 'string', enum: ['cat', 'dog'] }, cat: text, dog: text },
      required: ['is'],
    },
  });
});

test('a root that is no object, and references that multiply, are refused', () => {
  expect(() => answerSchema({ schema: z.array(z.string()) })).toThrow('root');
  const level = (n: number) => ({ type: 'object', properties: { a: { $ref: `#/d/${n}` }, b: { $ref: `#/d/${n}` } } });
  const jsonSchema = { ...level(0), d: Array.from({ length: 28 }, (_, n) => level(n + 1)) };
  expect(() => answerSchema({ jsonSchema })).toThrow('Simplify');
});
