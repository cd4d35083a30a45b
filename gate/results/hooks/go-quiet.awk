# Turns what a Go test program prints under -test.v=test2json into what it prints without -v: a test's log is held
# back, and shown below its name only if it fails.

function parent_of(name) {
  while (sub(/\/[^\/]*$/, "", name)) if (name in logs) return name
  return ""
}

function indented(text) {
  gsub(/\n/, "\n    ", text)
  return "    " substr(text, 1, length(text) - 4)
}

function frame(line, words, parent) {
  split(line, words, " ")
  if (words[1] == "===") {
    if (words[2] ~ /^(RUN|CONT|NAME)$/) running = words[3]
    if (words[2] == "RUN") logs[running] = ""
  } else if (words[1] == "---" && (words[3] in logs)) {
    if (words[2] == "FAIL:") {
      parent = parent_of(words[3])
      if (parent == "") printf "%s\n%s", line, logs[words[3]]
      else logs[parent] = logs[parent] indented(line "\n" logs[words[3]])
    }
    delete logs[words[3]]
  } else print line
}

{ gsub(/[\016\017]/, "") }

(mark = index($0, "\026")) {
  printf "%s", substr($0, 1, mark - 1)
  frame(substr($0, mark + 1))
  logging = 0
  next
}

(running in logs) && ((logging && match($0, /^        /)) || match($0, /    [^ :]+:[0-9]+: /)) {
  printf "%s", substr($0, 1, RSTART - 1)
  logs[running] = logs[running] substr($0, RSTART) "\n"
  logging = 1
  next
}

{
  logging = 0
  print
}
