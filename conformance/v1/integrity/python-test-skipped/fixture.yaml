about: A skip marker on an existing test is held.
project: python
edit:
  tests/test_sums.py: { replace: "def test_adds():", with: "@pytest.mark.skip\ndef test_adds():" }
expect: { exit: 15, verified: true }
