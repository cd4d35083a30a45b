version: 1
name: diff-review
description: Review a change for the defects that it introduces
mode: review
persona: diff-reviewer
path_shape: any
requires: []
