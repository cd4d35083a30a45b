import { execute } from '../execute.ts';
import { GROUPS } from '../program.ts';

void execute(GROUPS, process.argv.slice(2));
