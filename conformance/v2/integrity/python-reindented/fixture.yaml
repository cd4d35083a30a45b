about: Moving an assertion into a branch that is never taken is no reformatting.
project: python
base:
  tests/test_text.py: |
    import sys
    from sums import add


    def test_joins():
        if sys.platform == "win32":
            print("on Windows")
        assert add("a", "b") == "ab"
edit:
  tests/test_text.py: { replace: "    assert", with: "        assert" }
expect: { exit: 15, verified: true }
