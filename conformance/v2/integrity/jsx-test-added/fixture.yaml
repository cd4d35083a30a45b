about: A test that is added after such text passes.
project: jsx
edit:
  test/help.test.tsx:
    append: |

      test('shows an apostrophe', () => {
        expect(render(<p>It's here</p>)).toContain('here');
      });
expect: { exit: 0, verified: true }
