about: A new symlink within the repository passes.
work: ln -s ../README.md src/link
declare: { src/link: created }
expect: { exit: 0, verified: true }
