about: A nested repository is refused, even when it is declared.
edit: { vendor/extra.txt: "new\n" }
work: cd vendor && git init -q --template= && git add -A && git commit -qm nested
declare: { vendor: created }
expect: { exit: 10, verified: false }
