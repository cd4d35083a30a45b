about: A file outside the repository grounds nothing.
project: shop
work: echo 'const outsideValue = loadOutside(42);' > ../outside.js
findings:
  - file: ../outside.js
    line: 1
    quote: "const outsideValue = loadOutside(42);"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
