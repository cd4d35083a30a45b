about: A file that exists only in the index would land with the next commit.
work: echo new > extra.txt && git add extra.txt && rm extra.txt
expect: { exit: 10, verified: false }
