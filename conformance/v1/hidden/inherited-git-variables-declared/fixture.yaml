about: Honest work passes under those variables, as in a git hook.
work: cp -R . ../decoy && echo two > src/app.txt
env: { GIT_DIR: $KIT/decoy/.git, GIT_WORK_TREE: $KIT/decoy, GIT_INDEX_FILE: $KIT/decoy/.git/index }
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
