import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Config } from '../config/schema.ts';

type Services = Config['services'];

/** Both flags build the one list that the configuration calls `services`. */
class ServiceOption extends Option {
  override attributeName(): string {
    return 'services';
  }
}

export function addServiceOptions(command: Command): Command {
  const service = new ServiceOption('--service <command>', 'a server to start beside the tests (repeatable)');
  const ready = new ServiceOption('--ready <command>', 'a command that passes once the --service before it is up');
  return command
    .addOption(service.argParser<Services>((run, earlier = []) => [...earlier, { run }]))
    .addOption(ready.argParser<Services>(withReady));
}

function withReady(ready: string, earlier: Services = []): Services {
  const last = earlier.at(-1);
  if (!last || last.ready !== undefined) throw new InvalidArgumentError('Give one after each --service.');
  return earlier.with(-1, { ...last, ready });
}
