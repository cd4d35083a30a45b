about: The base must be in the repository.
flags: { --base: "1111111111111111111111111111111111111111" }
expect: { exit: 64, verified: false }
