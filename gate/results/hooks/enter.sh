# Read by the command's own shell, before the command.
agy_session=${agy_session%/hooks/..}
pwd -P >"$agy_session/root"
echo $$ >"$agy_session/shell"
. "$agy_session/hooks/session.sh"
agy_reveal
PATH=$agy_session/bin:$PATH
# Turborepo and Nx would replay a task's output in place of running its tests.
export TURBO_FORCE=true NX_SKIP_NX_CACHE=true
