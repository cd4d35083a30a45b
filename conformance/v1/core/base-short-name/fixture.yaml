about: A short hexadecimal name is not a full commit id, though git resolves it.
work: git tag abcdef0
flags: { --base: abcdef0 }
expect: { exit: 64, verified: false }
