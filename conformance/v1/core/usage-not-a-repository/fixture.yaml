about: "--repo must be a checkout."
flags: { --repo: $KIT/home }
expect: { exit: 64, verified: false }
