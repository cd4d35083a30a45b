about: A symlink that leads outside grounds nothing.
project: shop
work: echo 'const outsideValue = loadOutside(42);' > ../outside.js && ln -s ../../outside.js src/link.js
findings:
  - file: src/link.js
    line: 1
    quote: "const outsideValue = loadOutside(42);"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
