import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Get started', commands: [] };
