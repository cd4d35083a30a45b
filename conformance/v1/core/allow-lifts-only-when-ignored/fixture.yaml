about: "--allow lifts --only for a git-ignored path."
edit: { src/app.txt: "two\n", build/out.txt: "new\n" }
declare: { src/app.txt: modified }
flags: { --only: src/**, --allow: build/** }
expect: { exit: 0, verified: true }
