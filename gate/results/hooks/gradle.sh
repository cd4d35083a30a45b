# Gradle writes JUnit XML by itself. The init script makes the tests run, and notes where the XML goes.

if agy_begin gradle; then
  agy_conceal
  # The configuration cache knows a script by its text, and would otherwise replay one that names an earlier folder.
  { cat "$agy_session/hooks/init.gradle" && echo "// $agy_report"; } >"$agy_report/init.gradle"
  if agy_tests_only && ! agy_has --continue "$@"; then set -- "$@" --continue; fi
  agy_has --continue "$@" && : >"$agy_report/went-on"
  "$agy_program" --init-script "$agy_report/init.gradle" "$@"
  agy_status=$?
  agy_end
fi
