about: A child is stopped even in another process group, and after a failure.
verify: ["bash -c 'set -m; kit-linger & wait'; exit 1"]
expect: { exit: 14, verified: true }
