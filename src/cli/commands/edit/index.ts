import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Delegate an edit', commands: [] };
