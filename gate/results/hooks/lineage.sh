#!/bin/sh
# lineage.sh PID: prints that process and each ancestor up to the command's shell, a line each: its id, its folder and
# its arguments, parted by \037, with \036 for a newline. The first line is the package script that we are within.
read -r shell <"${0%/*/*}/shell"
printf '%s\037%s\n' "${npm_lifecycle_event-}" "${npm_package_json-}"
pid=$1
while [ "${pid:-0}" -gt 1 ]; do
  if [ -r "/proc/$pid/cmdline" ]; then
    printf '%s\037%s\037' "$pid" "$(readlink "/proc/$pid/cwd")"
    tr '\0\n' '\037\036' <"/proc/$pid/cmdline"
    parent=$(sed -n 's/^PPid:[[:space:]]*//p' "/proc/$pid/status")
  else
    # ps does not mark where an argument ends, but all after a shell's -c is one.
    printf '%s\037\037' "$pid"
    ps -ww -o args= -p "$pid" | awk '{
      script = ""
      if (match($0, /^[^ ]*sh -c /)) { script = substr($0, RLENGTH + 1); $0 = substr($0, 1, RLENGTH) }
      gsub(/ /, "\037"); gsub(/\\012/, "\036", script); printf "%s%s", $0, script
    }'
    parent=$(ps -o ppid= -p "$pid" | tr -d ' ')
  fi
  echo
  [ "$pid" != "$shell" ] || exit 0
  pid=$parent
done
