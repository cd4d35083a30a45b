#!/bin/sh
# Stands in for a program: through a link of that name in bin/, or as `shim.sh PROGRAM ARGUMENTS`.
agy_session=${0%/*/*}
. "$agy_session/hooks/session.sh"
agy_program=${0##*/}
if [ "$agy_program" = shim.sh ]; then
  agy_program=$1
  shift
fi

# A version manager's own shim searches PATH, and would find us again. The hooks put the folder back.
agy_without PATH "$agy_session/bin" :
# Each of these ends the shim if it has observed a run, and otherwise leaves the program to run plainly.
case ${agy_program##*/} in
  go) . "$agy_session/hooks/go.sh" ;;
  cargo) . "$agy_session/hooks/cargo.sh" ;;
  mvn | mvnw) . "$agy_session/hooks/maven.sh" ;;
  gradle | gradlew) . "$agy_session/hooks/gradle.sh" ;;
  ruff | golangci-lint | staticcheck) agy_tests_only && exit 0 ;;
  node)
    # Under the permission model Node may not read the hook, and would stop.
    case " $* ${NODE_OPTIONS-} " in
      *' --permission '* | *' --experimental-permission '*) agy_conceal ;;
      *) agy_reveal ;;
    esac
    ;;
  *) agy_reveal ;;
esac
exec "$agy_program" "$@"
