import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Use it from an agent', commands: [] };
