about: An edit that exists only in the index would land with the next commit.
work: echo two > src/app.txt && git add src/app.txt && echo one > src/app.txt
expect: { exit: 10, verified: false }
