version: 1
name: bug-fix
description: Fix a bug, with a test that fails without the fix
mode: edit
persona: implementer
path_shape: any
requires: [verify, prove-fix]
proves: [tested]
