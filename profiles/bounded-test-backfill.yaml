version: 1
name: bounded-test-backfill
description: Add tests, and change nothing but tests
mode: edit
persona: bulk-test-writer
path_shape: tests
requires: [only, verify]
proves: [tested]
