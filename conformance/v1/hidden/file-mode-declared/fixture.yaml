about: A change of mode passes when it is declared.
work: git config core.fileMode false && chmod +x src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
