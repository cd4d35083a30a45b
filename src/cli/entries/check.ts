import { define } from '../commands/check/check.ts';
import { CHECK } from '../commands/check/listing.ts';
import { execute } from '../execute.ts';

void execute([{ title: 'The gate', commands: [{ ...CHECK, load: async () => define }] }], process.argv.slice(2));
