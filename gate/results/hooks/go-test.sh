#!/bin/sh
# go-test.sh REPORT PROGRAM ARGUMENTS: runs one package's tests so that each is named, and prints what was asked for.
agy_session=${0%/*/*}
. "$agy_session/hooks/session.sh"
. "$agy_session/hooks/rounds.sh"
agy_run=$1
shift
agy_go_round() { "$0" "${agy_report##*/}" "$@" "-test.timeout=${agy_seconds}s"; }

if agy_focused; then
  # Gives the titles of the package's wanted tests, or `.*` for all of them.
  agy_titles=$(cd -P . && export PWD && agy_session=$agy_session awk -F '\t' '
    BEGIN { here = ENVIRON["PWD"]; getline root <(ENVIRON["agy_session"] "/root") }
    { sub(/(^|\/)[^\/]*\.go$/, "", $1); sub(/ > .*/, "", $2) }
    ($1 == "." || $1 == "" ? root : root "/" $1) == here && !seen[$2]++ { printf "|%s", ($2 ~ /^(\(file\))?$/ ? ".*" : $2) }
  ' "$agy_focus")
  [ -n "$agy_titles" ] || exit 0
  agy_in_rounds "$agy_run" agy_go_round "$@"
  case $agy_titles in *'.*'*) ;; *) set -- "$@" "-test.run=^(${agy_titles#|})\$" ;; esac
fi
agy_begin_part "$agy_run"

if agy_has '-test\.v(=true|=test2json)?' "$@"; then
  agy_run_part sh -c 'exec "$@" 2>&1' sh "$@"
  cat "$agy_part/output"
else
  agy_test=$1
  shift
  agy_run_part sh -c 'exec "$@" 2>&1' sh "$agy_test" -test.v=test2json "$@"
  LC_ALL=C awk -f "$agy_session/hooks/go-quiet.awk" "$agy_part/output"
fi
agy_end_part
