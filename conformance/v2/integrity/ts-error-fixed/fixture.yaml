about: Mending a type error passes, even beside a string that names a suppression.
project: typed
edit:
  src/price.ts: "export const price: number = 5;\nexport const hint = 'Do not add // @ts-nocheck';\n"
expect: { exit: 0, verified: true }
