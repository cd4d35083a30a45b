about: "--repo and --envelope are relative to where the gate is started."
edit: { src/app.txt: "two\n" }
cwd: ..
flags: { --repo: repo, --envelope: document.json }
expect: { exit: 0, verified: true }
