about: A verifier may use git to look.
edit: { src/app.txt: "two\n" }
verify: [git status && git diff --check]
expect: { exit: 0, verified: true }
