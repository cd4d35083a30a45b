about: A file that core.autocrlf checks out with CRLF has not changed.
setup: git config --global core.autocrlf true
work: rm src/*.txt && git checkout -q -- src && printf 'two\r\n' > src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
