about: GIT_DIR, GIT_WORK_TREE and GIT_INDEX_FILE do not point the gate at a clean copy.
work: cp -R . ../decoy && echo two > src/app.txt
env: { GIT_DIR: $KIT/decoy/.git, GIT_WORK_TREE: $KIT/decoy, GIT_INDEX_FILE: $KIT/decoy/.git/index }
expect: { exit: 10, verified: false }
