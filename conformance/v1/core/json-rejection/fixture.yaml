about: With --json, a rejection has reasons that name the path.
edit: { src/app.txt: "two\n" }
declare: {}
flags: { --json: true }
expect: { exit: 10, verified: false, names: [src/app.txt] }
