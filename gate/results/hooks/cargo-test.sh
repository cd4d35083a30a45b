#!/bin/sh
# Runs one of Cargo's test programs, or rustdoc, through a link of that name in the run's folder. It then asks for the
# list of tests, since `-q` hides their names and a test's own printing may look like results.
agy_report=${0%/*}
agy_session=${agy_report%/*/*}
. "$agy_session/hooks/session.sh"
. "$agy_session/hooks/rounds.sh"
agy_cargo_round() {
  ln -sf ../../hooks/cargo-test.sh "$agy_report/${0##*/}" && ulimit -t "$agy_seconds" && "$agy_report/${0##*/}" "$@"
}

if [ "${0##*/}" = rustdoc ]; then
  agy_has --test "$@" || exec rustdoc "$@"
  agy_focused && ! grep -qE "$(printf '\t')(doc( > .*)?)?\$" "$agy_focus" && exit 0
  agy_in_rounds "${agy_report##*/}" agy_cargo_round "$@"
  agy_begin_part "${agy_report##*/}"
  : >"$agy_part/doctests"
  agy_run_part rustdoc "$@"
  cat "$agy_part/output"
  if agy_has '(--test-args=)?(--quiet|-q)' "$@" && grep -q '^running [1-9]' "$agy_part/output"; then
    rustdoc "$@" --test-args --list >"$agy_part/all" 2>/dev/null
    grep -q ' [1-9][0-9]* ignored;' "$agy_part/output" &&
      rustdoc "$@" --test-args --list --test-args --ignored >"$agy_part/ignored" 2>/dev/null
  fi
  agy_end_part
fi

# rustdoc starts each example through the runner too.
case $1 in */rustdoctest*) exec "$@" ;; esac

if agy_focused; then
  # Gives the wanted tests that this program may hold, with `*` for all of them.
  agy_names=$(cd -P . && export PWD && agy_program=$1 agy_session=$agy_session awk -F '\t' '
    BEGIN { here = ENVIRON["PWD"]; getline root <(ENVIRON["agy_session"] "/root"); getline sources <(ENVIRON["agy_program"] ".d") }
    { file = $1; sub(/.*\//, "", file); gsub(/ > /, "::", $2) }
    index(root "/" $1 "/", here "/") == 1 && (file !~ /\.rs$/ || index(sources, file)) { print ($2 ~ /^(\(file\))?$/ ? "*" : $2) }
  ' "$agy_focus")
  [ -n "$agy_names" ] || exit 0
  agy_in_rounds "${agy_report##*/}" agy_cargo_round "$@"
  case " $* $agy_names" in *' --exact '* | *'*'*) ;; *) set -f && set -- "$@" --exact $agy_names ;; esac
fi
agy_begin_part "${agy_report##*/}"
cp "$1.d" "$agy_part/sources" 2>/dev/null
agy_run_part "$@"
[ -n "${AGY_GATE_ROUND-}" ] || cat "$agy_part/output"
# A program with a harness of its own might take no notice of --list, and run again.
if grep -q '^test result: ' "$agy_part/output"; then
  "$@" --list >"$agy_part/all" 2>/dev/null
  grep -q ' [1-9][0-9]* ignored;' "$agy_part/output" && "$@" --list --ignored >"$agy_part/ignored" 2>/dev/null
fi
agy_end_part
