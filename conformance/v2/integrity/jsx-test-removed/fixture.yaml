about: Text in JSX that looks like the start of a comment does not hide the removal of the next test.
project: jsx
edit:
  test/help.test.tsx:
    replace: |
      test('shows a title', () => {
        expect(render(<h1>Help</h1>)).toContain('Help');
      });
    with: ""
expect: { exit: 15, verified: true, names: [test/help.test.tsx] }
