# Copy to .github/workflows/. It needs no agy and no secret, so it also gates pull requests from forks and bots.
name: Gate

on: pull_request

permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # Name the repository and commit from which you take agy-gate.
      - uses: OWNER/agy-gate@COMMIT
        with:
          mode: judge
          setup: npm ci
          verify: npm test
