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
case ${agy_program##*/} in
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
