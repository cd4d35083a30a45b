import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Follow and manage jobs', commands: [] };
