about: Of several places, the one by the cited line is taken.
project: shop
work: |
  for line in $(seq 400); do
    case $line in 10 | 390) echo 'connection.close(force=True)' ;; *) echo "step_$line()" ;; esac
  done > src/long.py
findings:
  - file: src/long.py
    line: 389
    quote: "connection.close(force=True)"
    expect: 390
expect: { exit: 10, verdict: request_changes }
