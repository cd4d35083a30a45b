about: Two symlinks that each look harmless may not leave the repository together.
work: ln -s .. src/up && ln -s up/../home src/link
declare: { src/up: created, src/link: created }
expect: { exit: 10, verified: false }
