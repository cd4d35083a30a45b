# Has `go test` start each test program through go-test.sh. That path is new each time, so no cached result fits.

agy_go_test() {
  agy_flags=$("$agy_program" env GOFLAGS GOVERSION 2>/dev/null) || return
  agy_has '--?(test\.)?(exec|c|n|list|bench|fuzz|h|help)(=.*)?' "$@" $agy_flags && return
  # Before Go 1.20, a test program cannot mark which lines are its own.
  agy_has 'go1\.1?[0-9]([^0-9].*)?' $agy_flags && return
  agy_begin go || return
  agy_conceal
  agy_vet=
  agy_tests_only && agy_vet=-vet=off
  agy_run "$agy_program" test -C "$agy_folder" "-exec='$agy_session/hooks/go-test.sh' ${agy_report##*/}" $agy_vet "$@"
  agy_unbuilt=$(awk '/^FAIL\t[^ ]+ \[(build|setup) failed\]$/ { print $2 }' "$agy_report/output")
  if [ -n "$agy_unbuilt" ]; then
    "$agy_program" list -C "$agy_folder" -e -f '{{.ImportPath}} {{.Dir}}' $agy_unbuilt >"$agy_report/unbuilt" 2>/dev/null
  fi
  agy_end
}

agy_go() {
  agy_folder=.
  if [ "$1" = -C ] && [ $# -gt 2 ]; then agy_folder=$2 && shift 2; fi
  case $1 in
    vet) agy_tests_only && exit 0 ;;
    test)
      shift
      if [ "$1" = -C ] && [ $# -gt 1 ]; then agy_folder=$2 && shift 2; fi
      case $1 in -C=*) agy_folder=${1#-C=} && shift ;; esac
      agy_go_test "$@"
      ;;
  esac
}

agy_go "$@"
