about: Correcting that row passes, and its test is listed as fixed.
project: rates
setup: "sed 's/21/210/' src/rates.mjs > rates && mv rates src/rates.mjs"
edit:
  src/rates.mjs: { replace: "210", with: "21" }
expect: { exit: 0, verified: true, tests: { ran: 2, missing: [], fixed: [Spain has a rate] } }
