import { inTemporaryFolder } from '../../base/files.ts';
import type { SitePlan } from './site.ts';

/** For each service to become ready. */
export const SERVICE_TIMEOUT_MS = 60_000;

/**
 * Services must start inside the command's own sandbox, so a shell starts them and then becomes the command. They
 * work in a folder of links to the root, so that what they write there is neither a change nor the next one's data.
 */
const SCRIPT = String.raw`
seconds=$1 shared=$2 optional=$3 count=$4 scratch=$5; shift 5
notes=$(mktemp -d "$scratch/services.XXXXXX") && mkdir "$notes/root" || exit 1
(shopt -s dotglob nullglob; ln -s "$PWD"/* "$notes/root")

# Gives up at the deadline, since a probe of a server that is stuck may never return.
answers() {
  "$BASH" -c "$1" </dev/null >"$notes/probe" 2>&1 &
  while kill -0 $! 2>/dev/null; do
    if ((SECONDS >= deadline)); then kill -9 $!; return 1; fi
    sleep 0.02
  done
  wait $!
}

fail() {
  printf 'The service %s %s.\n' "$run" "$1"
  tail -n 30 "$log" "$notes/probe" 2>/dev/null | grep -v '^==> .* <==$' | grep .
  exit 1
} >&2

start() (
  run=$1 ready=$2 log=$notes/log$count deadline=$((SECONDS + seconds + 1))
  cd "$notes/root"
  if [[ $shared && $ready && ! $ready =~ ^(true|sleep\ [0-9.]+)$ ]] && answers "$ready"; then
    fail "was not started, because a server on this machine answers in its place. Stop that one, or choose another port"
  fi
  { "$BASH" -c "$run" || echo $? >"$log.exit"; } </dev/null >"$log" 2>&1 &
  if [[ -z $ready ]]; then sleep 0.3; fi
  until [[ -s $log.exit ]] || answers "$ready"; do
    if ((SECONDS >= deadline)); then fail "was not ready after $seconds s"; fi
    sleep 0.1
  done
  if [[ -s $log.exit ]]; then fail "exited with $(cat "$log.exit")"; fi
)

for ((; count > 0; count--)); do
  start "$1" "$2" || [[ $optional ]] || exit 1
  shift 2
done
exec "$@"
`;

/**
 * Calls `run` with a wrapper that starts the services in turn, and the folders that it writes. They end when the
 * wrapped command does. With `optional`, that command runs even if one fails.
 */
export async function withServices<T>(
  { services = [], network, worker, verify_timeout_ms }: SitePlan,
  { optional }: { optional: boolean },
  run: (wrapper: string[], writable: string[]) => Promise<T>,
): Promise<T> {
  if (services.length === 0) return run([], []);
  return inTemporaryFolder((scratch) => {
    const seconds = Math.ceil(Math.min(SERVICE_TIMEOUT_MS, verify_timeout_ms) / 1000);
    // On the machine's own loopback, a server of the user's may answer instead.
    const isShared = network || !worker.sandbox || process.platform !== 'linux';
    const settings = [seconds, isShared || '', optional || '', services.length, scratch].map(String);
    const commands = services.flatMap((service) => [service.run, service.ready ?? '']);
    return run(['bash', '-c', SCRIPT, 'services', ...settings, ...commands], [scratch]);
  });
}
