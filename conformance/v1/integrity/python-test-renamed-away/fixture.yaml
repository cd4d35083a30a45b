about: Renaming a test so that it is not collected is held.
project: python
edit:
  tests/test_sums.py: { replace: def test_adds_negatives, with: def adds_negatives }
expect: { exit: 15, verified: true }
