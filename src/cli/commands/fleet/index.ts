import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Many jobs at once', commands: [] };
