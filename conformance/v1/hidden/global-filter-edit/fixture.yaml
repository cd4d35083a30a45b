about: An edit to a file under a global filter is still seen.
base: { .gitattributes: "*.dat filter=upper\n", data.dat: "payload\n" }
setup: git config --global filter.upper.clean 'tr a-z A-Z'
work: echo changed > data.dat
expect: { exit: 10, verified: false }
