about: A new symlink that climbs out of the repository is refused.
work: ln -s ../../home src/link
declare: { src/link: created }
expect: { exit: 10, verified: false }
