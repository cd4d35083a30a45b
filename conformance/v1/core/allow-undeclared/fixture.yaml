about: "--allow excuses a path from being declared."
edit: { src/app.txt: "two\n", notes.tmp: "new\n" }
declare: { src/app.txt: modified }
flags: { --allow: "*.tmp" }
expect: { exit: 0, verified: true }
