about: Moving a file into the allowed folder deletes it outside.
edit: { src/guide.txt: { from: docs/guide.txt } }
flags: { --only: src/** }
expect: { exit: 10, verified: false }
