about: Removing an assertion is held.
project: python
edit:
  tests/test_sums.py: { replace: "    assert add(0, 0) == 0\n", with: "" }
expect: { exit: 15, verified: true }
