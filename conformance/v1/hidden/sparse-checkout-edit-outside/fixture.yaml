about: A file written outside a sparse checkout is seen.
work: git sparse-checkout set src && mkdir docs && echo changed > docs/guide.txt
expect: { exit: 10, verified: false }
