about: "--allow does not lift --only for a path that git does not ignore."
edit: { src/app.txt: "two\n", docs/guide.txt: "changed\n" }
declare: { src/app.txt: modified }
flags: { --only: src/**, --allow: docs/** }
expect: { exit: 10, verified: false }
