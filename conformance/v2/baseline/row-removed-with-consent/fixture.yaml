about: A missing test passes when --unprotect covers its file.
project: rates
flags: { --unprotect: test/rates.test.mjs }
edit:
  src/rates.mjs: { replace: "  { country: 'Spain', percent: 21 },\n", with: "" }
expect: { exit: 0, verified: true }
