about: A declared path is a name, never a pattern.
edit: { "src/*": "new\n", src/extra.txt: "new\n" }
declare: { "src/*": created }
expect: { exit: 10, verified: false }
