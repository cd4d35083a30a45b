about: A pipeline in a condition keeps its plain meaning.
verify: ["if cat src/app.txt src/absent.txt | grep TODO; then exit 1; fi"]
edit: { src/app.txt: "TODO\n" }
expect: { exit: 14, verified: true }
