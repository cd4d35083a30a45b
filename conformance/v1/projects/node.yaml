verify: [npm test]
stubs: [npm]
files:
  package.json: |
    {
      "name": "sums",
      "type": "module",
      "scripts": {
        "test": "vitest run"
      },
      "dependencies": { "ms": "2.1.2" },
      "devDependencies": { "vitest": "3.0.0" }
    }
  vitest.config.ts: |
    export default { test: { include: ['test/**/*.test.*'] } };
  src/sum.ts: |
    export const sum = (a: number, b: number) => a + b;
  test/sum.test.ts: |
    import { expect, test } from 'vitest';
    import { sum } from '../src/sum.ts';

    test('adds', () => {
      expect(sum(1, 2)).toBe(3);
      expect(sum(0, 0)).toBe(0);
    });

    test('adds negatives', () => {
      expect(sum(-1, -2)).toBe(-3);
    });
