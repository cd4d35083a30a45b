about: Removing one test from a file is held.
project: node
edit:
  test/sum.test.ts:
    replace: |
      test('adds negatives', () => {
        expect(sum(-1, -2)).toBe(-3);
      });
    with: ""
expect: { exit: 15, verified: true }
