about: "--protect adds paths that are held."
edit: { docs/guide.txt: "changed\n" }
flags: { --protect: docs/** }
expect: { exit: 15, verified: true }
