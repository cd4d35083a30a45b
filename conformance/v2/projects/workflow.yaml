files:
  .github/workflows/ci.yml: |
    on: push
    jobs:
      test:
        runs-on: ubuntu-latest
        strategy:
          matrix:
            node: [20, 22]
        steps:
          - uses: actions/checkout@1111111111111111111111111111111111111111
          - run: npm test
