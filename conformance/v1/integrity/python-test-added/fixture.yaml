about: Adding a Python test passes.
project: python
edit:
  tests/test_sums.py: { append: "\n\ndef test_rejects_none():\n    with pytest.raises(TypeError):\n        add(None, 1)\n" }
expect: { exit: 0, verified: true }
