import { cancellation, Exit } from '../../base/outcome.ts';

/** npm and terminals may both pass on one Ctrl-C. A signal later than this is the user insisting. */
const ECHO_MS = 3000;

/** Turns Ctrl-C, SIGTERM or SIGHUP into an abort, so that work is saved and children are stopped. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(Exit.cancelled);
      controller.abort(cancellation(`Cancelled by ${name}.`));
    });
  }
  return controller.signal;
}
