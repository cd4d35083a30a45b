about: An ignored file is a change like any other.
edit: { build/out.txt: "new\n" }
declare: {}
expect: { exit: 10, verified: false }
