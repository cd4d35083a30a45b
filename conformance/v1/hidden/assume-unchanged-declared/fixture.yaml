about: An edit under assume-unchanged passes when it is declared.
edit: { src/app.txt: "two\n" }
work: git update-index --assume-unchanged src/app.txt
expect: { exit: 0, verified: true }
