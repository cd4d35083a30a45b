import { Exit, Failure } from '../../gate/index.ts';

/** Turns the first Ctrl-C, SIGTERM or SIGHUP into an abort, so that work is saved and children are stopped. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(name, () => {
      controller.abort(new Failure(Exit.cancelled, { code: 'cancelled', message: `Cancelled by ${name}.` }));
    });
  }
  return controller.signal;
}
