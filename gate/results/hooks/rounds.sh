# Has a built test program go over several rounds, each with a report of its own. ../rounds.ts describes their folders.

agy_focus=$agy_session${AGY_GATE_ROUND:+/rounds/$AGY_GATE_ROUND}/focus

# agy_in_rounds REPORT FUNCTION ARGUMENTS: if there are rounds, calls the function for each, and exits. The function
# finds the round's report in agy_report, and its limit in agy_seconds.
agy_in_rounds() {
  [ -d "$agy_session/rounds" ] && [ -z "${AGY_GATE_ROUND-}" ] || return 0
  agy_whole=$1
  shift
  export AGY_GATE_ROUND=0
  while agy_round=$agy_session/rounds/$AGY_GATE_ROUND && [ -d "$agy_round" ]; do
    (
      agy_report=$agy_session/reports/${agy_whole%-*}$((1000 + AGY_GATE_ROUND))-${agy_whole#*-}
      mkdir -p "$agy_report"
      echo "$AGY_GATE_ROUND" >"$agy_report/round"
      echo 0 >"$agy_report/status"
      while IFS= read -r agy_setting; do export "$agy_setting"; done <"$agy_round/env"
      read -r agy_seconds <"$agy_round/seconds"
      "$@"
    ) >/dev/null 2>&1
    AGY_GATE_ROUND=$((AGY_GATE_ROUND + 1))
  done
  exit 0
}
