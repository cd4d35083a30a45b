about: A filter from the user's global configuration works, as LFS needs.
base: { .gitattributes: "*.dat filter=upper\n", data.dat: "payload\n" }
setup: git config --global filter.upper.clean 'tr a-z A-Z'
edit: { src/app.txt: "two\n" }
work: touch -t 202001010000 data.dat
expect: { exit: 0, verified: true }
