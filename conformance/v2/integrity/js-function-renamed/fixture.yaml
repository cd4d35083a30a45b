about: Renaming a function in the source and the tests passes.
project: node
work: for file in src/sum.ts test/sum.test.ts; do sed 's/sum\([ (]\)/add\1/' $file > renamed && mv renamed $file; done
declare: { src/sum.ts: modified, test/sum.test.ts: modified }
expect: { exit: 0, verified: true }
