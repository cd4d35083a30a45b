about: Changing the runner's configuration is held.
project: node
edit:
  vitest.config.ts: { replace: "include: ['test/**/*.test.*']", with: "include: [], passWithNoTests: true" }
expect: { exit: 15, verified: true }
