import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = { title: 'Models, personas and profiles', commands: [] };
