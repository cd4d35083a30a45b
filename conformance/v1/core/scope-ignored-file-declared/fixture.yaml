about: An ignored file passes when it is declared.
edit: { build/out.txt: "new\n" }
expect: { exit: 0, verified: true }
