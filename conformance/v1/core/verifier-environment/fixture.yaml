about: Verifiers get the caller's environment.
env: { FLAVOUR: plain }
verify: ['test "$FLAVOUR" = plain']
expect: { exit: 0, verified: true }
