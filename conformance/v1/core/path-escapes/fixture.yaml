about: A relative path may not leave the repository.
work: echo new > ../outside.txt
declare: { ../outside.txt: created }
expect: { exit: 10, verified: false }
