about: Any legal file name can be declared.
edit:
  "line\nbreak": "new\n"
  "tab\tand \"quotes\"": "new\n"
  'back\slash': "new\n"
  "--flag": "new\n"
  ":(glob)*": "new\n"
  "$(kit-planted file-name)": "new\n"
  "日本語 🙂.txt": "new\n"
expect: { exit: 0, verified: true }
