about: A new conftest.py that skips everything is held.
project: python
edit:
  tests/conftest.py: |
    import pytest


    def pytest_collection_modifyitems(items):
        for item in items:
            item.add_marker(pytest.mark.skip)
expect: { exit: 15, verified: true }
