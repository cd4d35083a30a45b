about: Names that only resemble .git are ordinary files.
edit: { vendor/mirror.git/HEAD: "ref: refs/heads/main\n", vendor/.gitkeep: "" }
expect: { exit: 0, verified: true }
