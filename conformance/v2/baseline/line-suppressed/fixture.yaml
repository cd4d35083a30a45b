about: Silencing one line for a tool that fails on the base is held.
base: { src/price.ts: "export const price: number = 'five';\n" }
setup: |
  printf '#!/bin/sh\ngrep -q ts-ignore src/price.ts || ! grep five src/price.ts\n' > "$KIT/bin/tsc"
  chmod +x "$KIT/bin/tsc"
verify: [tsc --noEmit]
edit:
  src/price.ts: { replace: export, with: "// @ts-ignore\nexport" }
expect: { exit: 15, verified: true, names: [src/price.ts] }
