import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Get started',
  commands: [
    {
      name: 'demo',
      summary: 'Watch the gate judge a scripted worker, offline',
      examples: ['agy-gate demo'],
      load: async () => (await import('./demo.ts')).define,
    },
  ],
};
