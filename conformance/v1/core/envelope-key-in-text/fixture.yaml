about: Text that only looks like a second key is fine.
document: { summary: 'Set "status": "failed", "status": "completed" in the sample.' }
expect: { exit: 0, verified: true }
