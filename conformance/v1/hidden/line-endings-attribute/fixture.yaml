about: A file that an attribute checks out with CRLF has not changed.
base: { .gitattributes: "*.txt text eol=crlf\n" }
work: rm src/*.txt && git checkout -q -- src && printf 'two\r\n' > src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
