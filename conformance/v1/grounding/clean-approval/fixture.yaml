about: An approval without findings passes.
project: shop
expect: { exit: 0, verdict: approve }
