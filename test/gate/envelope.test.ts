import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnvelope } from '../../gate/envelope.ts';

const text = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('"status": {', '\\', '}"', '\u2028'));
const envelope = fc.record(
  {
    status: fc.constantFrom('completed', 'partial'),
    summary: text,
    files_changed: fc.uniqueArray(
      fc.record({ path: text, change: fc.constant('created') }, { noNullPrototype: true }),
      { selector: ({ path }) => path },
    ),
    risks: fc.array(text),
    open_questions: fc.array(text),
    confidence: fc.constantFrom(0, 0.5, 1),
    requires_human: fc.boolean(),
  },
  { noNullPrototype: true },
);
const read = (json: string) => readEnvelope(Buffer.from(json));

test('a valid envelope reads the same with a byte-order mark and CRLF', () => {
  fc.assert(
    fc.property(envelope, (value) => {
      expect(read(`\ufeff${JSON.stringify(value, null, 2).replaceAll('\n', '\r\n')}`).envelope).toEqual(value);
    }),
    { seed: 1 },
  );
});

test('a repeated key or a cut is always refused', () => {
  fc.assert(
    fc.property(envelope, fc.nat(), (value, at) => {
      const json = JSON.stringify(value);
      expect(read(json.replace('{', '{"st\\u0061tus":"failed",')).problems).toEqual([
        'The key "status" appears twice.',
      ]);
      expect(read(json.slice(0, at % json.length)).envelope).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test('deep nesting and long strings are refused without a crash', () => {
  for (const json of [
    '['.repeat(400_000) + ']'.repeat(400_000),
    `{"risks":[${'1,'.repeat(500_000)}1]}`,
    `"${'\\n'.repeat(500_000)}"`,
  ]) {
    expect(read(json).problems).toHaveLength(1);
  }
});
