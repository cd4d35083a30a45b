about: A test file that moves within pytest's testpaths passes.
project: python
setup: printf '\n[tool.ruff]\ninclude = ["**/*.py"]\n' >> pyproject.toml
edit:
  tests/unit/test_sums.py: { from: tests/test_sums.py }
expect: { exit: 0, verified: true }
