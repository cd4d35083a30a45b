# Gradle writes JUnit XML by itself. The init script makes the tests run, and notes where the XML goes.

if agy_begin gradle; then
  agy_conceal
  cp "$agy_session/hooks/init.gradle" "$agy_report"
  if agy_tests_only && ! agy_has --continue "$@"; then set -- "$@" --continue; fi
  agy_has --continue "$@" && : >"$agy_report/went-on"
  "$agy_program" --init-script "$agy_report/init.gradle" "$@"
  agy_status=$?
  agy_end
fi
