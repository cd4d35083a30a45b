# What the shell hooks share. They set agy_session first. Every name has a prefix, since a variable that the command
# exports would otherwise be overwritten.

agy_preload="--require \"$agy_session/hooks/preload.cjs\""

# Has every Node and Python that starts from here load our hooks.
agy_reveal() {
  case ${NODE_OPTIONS-} in
    *"$agy_preload"*) ;;
    *) export NODE_OPTIONS="$agy_preload${NODE_OPTIONS:+ $NODE_OPTIONS}" ;;
  esac
  case ${PYTHONPATH-} in
    '') export PYTHONPATH="$agy_session/hooks/." ;; # This form says that it was unset.
    "$agy_session/hooks/." | "$agy_session/hooks":*) ;;
    *) export PYTHONPATH="$agy_session/hooks:$PYTHONPATH" ;;
  esac
}

# Gives tests the environment that they would have had without us, so that no runner which they start is seen.
agy_conceal() {
  agy_without NODE_OPTIONS "$agy_preload" ' '
  agy_without PYTHONPATH "$agy_session/hooks" :
  agy_without PYTHONPATH "$agy_session/hooks/." :
  agy_without PATH "$agy_session/bin" :
}

# agy_without VARIABLE ENTRY SEPARATOR
agy_without() {
  eval "agy_list=\$3\${$1-}\$3"
  while case $agy_list in *"$3$2$3"*) ;; *) false ;; esac do
    agy_list=${agy_list%%"$3$2$3"*}$3${agy_list#*"$3$2$3"}
  done
  agy_list=${agy_list#"$3"}
  agy_list=${agy_list%"$3"}
  if [ -n "$agy_list" ]; then export "$1=$agy_list"; else unset "$1"; fi
}

# agy_begin RUNNER: makes the folder for one run, and names it in agy_report.
agy_begin() {
  agy_number=1000
  for agy_report in "$agy_session"/reports/*; do [ -e "$agy_report" ] && agy_number=$((agy_number + 1)); done
  until agy_report=$agy_session/reports/$agy_number-$1 && mkdir "$agy_report" 2>/dev/null; do
    [ -e "$agy_report" ] || return
    agy_number=$((agy_number + 1))
  done
  : >"$agy_report/begun"
}

agy_tests_only() { [ -e "$agy_session/tests-only" ]; }
agy_focused() { [ -e "$agy_session/focus" ]; }

# agy_has PATTERN ARGUMENTS: whether any argument matches the extended regular expression as a whole.
agy_has() {
  agy_pattern=$1
  shift
  printf '%s\n' "$@" | grep -Eqx -e "$agy_pattern"
}

# Runs a runner, keeping a copy of its output, and leaves its status in agy_status.
agy_run() {
  {
    "$@"
    echo $? >"$agy_report/status"
  } | tee "$agy_report/output"
  read -r agy_status <"$agy_report/status"
}

agy_end() {
  echo "$agy_status" >"$agy_report/status"
  [ "$agy_status" = 0 ] || "$agy_session/hooks/lineage.sh" $$ >"$agy_report/lineage" 2>/dev/null
  exit "$agy_status"
}

# agy_begin_part REPORT: makes the folder for one test program of that run, and names it in agy_part.
agy_begin_part() {
  agy_part=$(mktemp -d "$agy_session/reports/$1/part-XXXXXX") && pwd -P >"$agy_part/folder"
}

# Runs a test program with its output in a file, to be shown afterwards. A pipe would make us wait for any process
# that a test left behind. The file is emptied if a test prints without end.
agy_run_part() {
  : >"$agy_part/output"
  (while sleep 2; do [ "$(wc -c <"$agy_part/output")" -lt 500000000 ] || : >"$agy_part/output"; done) >/dev/null 2>&1 &
  agy_watcher=$!
  trap : INT QUIT
  # Some shells report a signal on their own standard error.
  { ("$@") 2>&3 3>&-; } 3>&2 2>/dev/null >>"$agy_part/output"
  agy_status=$?
  kill $agy_watcher
  echo $agy_status >"$agy_part/status"
}

# Ends as the test program did, by the same signal if it was one of those that a crash gives.
agy_end_part() {
  case $agy_status in 132 | 134 | 136 | 137 | 139) ulimit -c 0 && kill -$((agy_status - 128)) $$ ;; esac
  exit "$agy_status"
}
