about: In a CRLF file with a byte-order mark, U+2028 and a form feed, lines are counted by line feeds alone.
project: shop
base:
  src/old.js: "\uFEFF// one\u2028two\r\n\f\r\nconst limit = settings.limit || 10;\r\nstart(limit);\r\n"
findings:
  - file: src/old.js
    line: 9
    quote: |-
      const limit = settings.limit || 10;
      start(limit);
    expect: 3
expect: { exit: 10, verdict: request_changes }
