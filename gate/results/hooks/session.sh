# What the shell hooks share. They set agy_session first.

agy_preload="--require \"$agy_session/hooks/preload.cjs\""

# Has every Node and Python that starts from here load our hooks.
agy_reveal() {
  case ${NODE_OPTIONS-} in
    *"$agy_preload"*) ;;
    *) export NODE_OPTIONS="$agy_preload${NODE_OPTIONS:+ $NODE_OPTIONS}" ;;
  esac
  case ${PYTHONPATH-} in
    "$agy_session/hooks" | "$agy_session/hooks":*) ;;
    *) export PYTHONPATH="$agy_session/hooks${PYTHONPATH:+:$PYTHONPATH}" ;;
  esac
}

# Gives tests the environment that they would have had without us, so that no runner which they start is seen.
agy_conceal() {
  agy_without NODE_OPTIONS "$agy_preload" ' '
  agy_without PYTHONPATH "$agy_session/hooks" :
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
}
