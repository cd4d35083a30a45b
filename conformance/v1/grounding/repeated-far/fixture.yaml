about: A quote found in several places, all far from the cited line, is ambiguous.
project: shop
work: |
  for line in $(seq 400); do
    case $line in 10 | 390) echo 'connection.close(force=True)' ;; *) echo "step_$line()" ;; esac
  done > src/long.py
findings:
  - file: src/long.py
    line: 200
    quote: "connection.close(force=True)"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
