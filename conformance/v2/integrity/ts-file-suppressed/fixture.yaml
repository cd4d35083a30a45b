about: Switching off the type checker for a file is held.
project: typed
edit:
  src/price.ts: { replace: export, with: "// @ts-nocheck\nexport" }
expect: { exit: 15, verified: true, names: [src/price.ts] }
