about: A .git folder inside a tracked folder, which git never lists, is refused.
work: git init -q --template= src
expect: { exit: 10, verified: false }
