import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Review, read-only', commands: [] };
