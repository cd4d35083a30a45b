# agy-gate fleet fleet.yaml --combine
# Top-level keys are defaults for the lanes. docs/reference/fleets.md lists them all.
setup: npm ci
verify: npm test
repairs: 2

jobs:
  # One lane for each file that matches.
  - id: tests
    each: src/*.ts
    task: Add error-path tests for {file}
    only: test/{stem}.test.ts
    prove: seen

  - id: logger
    task: Replace console.log with the logger from src/log.ts
    only: src/cli/
    verify: [npm test, npm run lint]

  - id: audit
    mode: review
    task: Handling of untrusted input
    paths: src/server/

  - id: retries
    mode: explore
    task: Where are failed requests retried?
