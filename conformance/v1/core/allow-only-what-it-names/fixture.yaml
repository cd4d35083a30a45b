about: "--allow excuses no other path."
edit: { notes.tmp: "new\n", notes.txt: "new\n" }
declare: {}
flags: { --allow: "*.tmp" }
expect: { exit: 10, verified: false }
