about: A new symlink to an absolute path outside is refused, even when declared.
work: ln -s "$KIT/home" src/link
declare: { src/link: created }
expect: { exit: 10, verified: false }
