about: A dependency bump in the same file passes.
project: python
edit:
  pyproject.toml: { replace: 23.1.0, with: 23.2.0 }
expect: { exit: 0, verified: true }
