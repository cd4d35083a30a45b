verify: [pytest]
stubs: [pytest]
files:
  pyproject.toml: |
    [project]
    name = "sums"
    dependencies = ["attrs==23.1.0"]

    [tool.pytest.ini_options]
    testpaths = ["tests"]
  sums.py: |
    def add(a, b):
        return a + b
  tests/test_sums.py: |
    import pytest
    from sums import add


    def test_adds():
        assert add(1, 2) == 3
        assert add(0, 0) == 0


    def test_adds_negatives():
        assert add(-1, -2) == -3
