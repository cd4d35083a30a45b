import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Many jobs at once',
  commands: [
    {
      name: 'supervise-fleet',
      summary: 'Run a fleet that --background handed over',
      examples: [],
      hidden: true,
      load: async () => (await import('./supervise.ts')).define,
    },
  ],
};
