about: A test file that leaves pytest's testpaths is held, whatever another tool's table includes.
project: python
setup: printf '\n[tool.ruff]\ninclude = ["**/*.py"]\n' >> pyproject.toml
edit:
  legacy/test_sums.py: { from: tests/test_sums.py }
expect: { exit: 15, verified: true }
