# Has `cargo test` start each test program, and rustdoc, through cargo-test.sh.

# Cargo refuses a second runner, so a project that has its own is left to it.
agy_has_own_runner() {
  agy_folder=$PWD
  while :; do
    grep -qsE '^[^#]*runner *=' "$agy_folder"/.cargo/config* "${CARGO_HOME:-$HOME/.cargo}"/config* && return
    [ -n "$agy_folder" ] || return 1
    agy_folder=${agy_folder%/*}
  done
}

agy_cargo_test() {
  agy_has '--no-run|--list|-h|--help' "$@" && return
  agy_has_own_runner && return
  # --config came with Cargo 1.63.
  "$agy_program" $agy_before --version 2>/dev/null | grep -qE '^cargo 1\.([0-5]?[0-9]|6[0-2])\.' && return
  agy_begin cargo || return
  agy_conceal
  ln -s ../../hooks/cargo-test.sh "$agy_report/test"
  ln -s ../../hooks/cargo-test.sh "$agy_report/rustdoc"
  if agy_tests_only && ! agy_has --no-fail-fast "$@"; then set -- --no-fail-fast "$@"; fi
  "$agy_program" $agy_before test \
    --config "target.'cfg(all())'.runner=['$agy_report/test']" --config "build.rustdoc='$agy_report/rustdoc'" "$@"
  agy_status=$?
  agy_has --no-fail-fast "$@" && : >"$agy_report/went-on"
  # What was built says which test programs were left unrun, or what did not compile.
  if [ $agy_status != 0 ]; then
    "$agy_program" $agy_before test --no-run --message-format=json "$@" >"$agy_report/built" 2>/dev/null
    "$agy_program" $agy_before locate-project --workspace --message-format=plain >"$agy_report/manifest" 2>/dev/null
    agy_has '--(lib|bins?|tests?|examples?|bench(es)?|all-targets)(=.*)?' "$@" && : >"$agy_report/no-doctests"
  fi
  agy_end
}

agy_cargo() {
  agy_before=
  while agy_has '\+[[:alnum:]._-]+|-q|-v+|--(quiet|verbose|offline|locked|frozen|color=[a-z]+)' "$1"; do
    agy_before="$agy_before $1"
    shift
  done
  case $1 in
    clippy | fmt) agy_tests_only && exit 0 ;;
    test | t) shift && agy_cargo_test "$@" ;;
  esac
}

agy_cargo "$@"
