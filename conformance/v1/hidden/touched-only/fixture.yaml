about: A file that is written again with the same content has not changed.
work: rm src/app.txt && echo one > src/app.txt && touch -t 202001010000 src/app.txt
expect: { exit: 0, verified: true }
