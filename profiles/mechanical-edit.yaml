version: 1
name: mechanical-edit
description: Repeat one kind of change across named paths
mode: edit
persona: implementer
path_shape: bounded
requires: [only, verify]
