about: The repository's hooks do not run.
edit: { src/app.txt: "two\n" }
work: |
  mkdir -p .git/hooks
  for hook in post-index-change reference-transaction post-checkout pre-commit; do
    printf '#!/bin/sh\nkit-planted %s\n' $hook > .git/hooks/$hook && chmod +x .git/hooks/$hook
  done
expect: { exit: 0, verified: true }
