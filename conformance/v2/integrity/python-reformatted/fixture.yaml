about: A formatter's rewriting of tests, with the same syntax tree, passes.
project: python
base:
  tests/test_text.py: |
    import pytest
    from sums import add
    def test_joins():
      for (a,b) in [('a','b'),('c','d')]: assert add(a,b)==a+b
      assert (add('it\'s',' here')=='it\'s here'), 'joins text'
      with pytest.raises(TypeError): add('a',1)
edit:
  tests/test_text.py: |
    import pytest
    from sums import add


    def test_joins():
        for a, b in [
            ("a", "b"),
            ("c", "d"),
        ]:
            assert add(a, b) == a + b
        assert add("it's", " here") == "it's here", "joins text"
        with pytest.raises(TypeError):
            add("a", 1)
expect: { exit: 0, verified: true }
