about: Completed work that changes nothing passes when edits are not expected.
expect: { exit: 0, verified: true }
