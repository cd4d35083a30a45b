about: A leading double star also matches no folder at all.
edit: { main.ts: "new\n", src/deep/util.ts: "new\n" }
flags: { --only: "**/*.ts" }
expect: { exit: 0, verified: true }
