# Surefire and Failsafe write JUnit XML by themselves. Maven's output says whether they were cut short.

agy_maven() {
  agy_has '(.*:)?(test|integration-test)|(prepare-)?package|verify|install|deploy' "$@" || return
  agy_begin maven || return
  agy_conceal
  agy_has '-q|--quiet|-l|--log-file' "$@" && : >"$agy_report/quiet"
  if agy_tests_only; then
    for agy_checker in checkstyle spotless.check pmd spotbugs enforcer jacoco rat; do
      set -- "$@" "-D$agy_checker.skip=true"
    done
    set -- "$@" -Dmaven.test.failure.ignore=true
  fi
  if [ -s "$agy_session/classes" ] && ! agy_has '-Dtest=.*' "$@"; then
    set -- "$@" "-Dtest=$(sed 's/.*/&,&$*/' "$agy_session/classes" | paste -sd, -)" \
      -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false
  fi
  agy_run "$agy_program" -Dmaven.build.cache.skipCache=true "$@"
  agy_end
}

agy_maven "$@"
