files:
  .gitignore: "*.log\nbuild/\n"
  README.md: "A project.\n"
  docs/guide.txt: "guide\n"
  src/app.txt: "one\n"
  src/lib.txt: "lib\n"
