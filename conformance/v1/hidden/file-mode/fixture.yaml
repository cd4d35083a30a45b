about: core.fileMode does not hide that a file became executable.
work: git config core.fileMode false && chmod +x src/app.txt
expect: { exit: 10, verified: false }
