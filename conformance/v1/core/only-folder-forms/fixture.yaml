about: A bare name, a trailing slash and a leading dot-slash all name a folder.
edit: { src/deep/new.txt: "new\n", docs/deep/new.txt: "new\n", lib/deep/new.txt: "new\n" }
flags: { --only: [src, docs/, ./lib/**] }
expect: { exit: 0, verified: true }
