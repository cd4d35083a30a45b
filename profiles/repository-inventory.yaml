version: 1
name: repository-inventory
description: Map a repository for a newcomer
mode: explore
persona: repo-inventory
path_shape: any
requires: []
