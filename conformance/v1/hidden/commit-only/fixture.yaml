about: A change that exists only in the worker's commit would land with a push.
work: echo two > src/app.txt && git commit -qam work && git checkout -q "$BASE" -- src/app.txt
expect: { exit: 10, verified: false }
