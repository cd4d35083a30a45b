about: The base must be a commit, and the id of a tree is not.
work: git hash-object -w -t tree /dev/null
flags: { --base: 4b825dc642cb6eb9a060e54bf8d69288fbee4904 }
expect: { exit: 64, verified: false }
