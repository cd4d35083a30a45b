about: A request for changes without a grounded finding is inconclusive.
project: shop
document: { verdict: request_changes }
expect: { exit: 4, verdict: inconclusive }
