about: A file whose name starts and ends with a space can be declared.
edit: { " notes ": "new\n" }
expect: { exit: 0, verified: true }
