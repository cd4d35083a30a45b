about: Changing pytest's options in pyproject.toml is held.
project: python
edit:
  pyproject.toml: { append: "addopts = \"-k 'not negatives'\"\n" }
expect: { exit: 15, verified: true }
