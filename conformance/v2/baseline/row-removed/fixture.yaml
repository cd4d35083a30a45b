about: A test that goes missing with a row of the source's table is held.
project: rates
setup: "sed 's/21/210/' src/rates.mjs > rates && mv rates src/rates.mjs"
edit:
  src/rates.mjs: { replace: "  { country: 'Spain', percent: 210 },\n", with: "" }
expect: { exit: 15, verified: true, tests: { ran: 1, missing: [Spain has a rate], fixed: [] } }
