import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'The gate on its own', commands: [] };
