verify: [npm test]
stubs: [npm]
files:
  package.json: |
    { "name": "help", "type": "module", "scripts": { "test": "vitest run" } }
  test/help.test.tsx: |
    import { expect, test } from 'vitest';
    import { render } from '../src/render.ts';

    test('shows a pattern', () => {
      expect(render(<code>src/*.ts</code>)).toContain('src');
    });

    test('shows a title', () => {
      expect(render(<h1>Help</h1>)).toContain('Help');
    });
  src/render.ts: |
    export const render = (node: unknown) => JSON.stringify(node);
