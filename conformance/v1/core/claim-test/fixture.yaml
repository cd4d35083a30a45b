about: A claimed test is refused, and never executed.
document:
  tests_run: [{ command: kit-planted claimed-test, passed: true, output_excerpt: ok }]
expect: { exit: 11, verified: false }
