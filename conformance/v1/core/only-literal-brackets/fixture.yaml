about: A pattern also matches itself literally.
edit: { "app/[id]/page.txt": "new\n" }
flags: { --only: "app/[id]" }
expect: { exit: 0, verified: true }
