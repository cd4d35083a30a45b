about: A module in src/backtest is source, although its folder's name ends in "test".
project: python
base:
  src/backtest/engine.py: |
    def gain(prices):
        assert len(prices) > 1
        return prices[-1] - prices[0]
edit:
  src/backtest/engine.py: { replace: "    assert len(prices) > 1\n", with: "    if len(prices) < 2:\n        return 0\n" }
expect: { exit: 0, verified: true }
