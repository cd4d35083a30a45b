import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Text and image tasks', commands: [] };
