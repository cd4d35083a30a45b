about: Verifiers may write git-ignored files.
verify: [mkdir build && echo cache > build/cache && echo ran > run.log]
expect: { exit: 0, verified: true, may_change: [build, run.log] }
