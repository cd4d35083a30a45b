import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Text and image tasks',
  commands: [
    {
      name: 'ask',
      summary: 'Ask a one-off question, or hand over a text task',
      examples: [
        'git log -20 | agy-gate ask "Draft release notes" --stdin',
        'agy-gate ask "List the failing tests" --input ci.log --schema failures.schema.json',
      ],
      load: async () => (await import('./ask.ts')).define,
    },
    {
      name: 'transfer',
      summary: 'Start an agy conversation from a handoff brief',
      examples: ['agy-gate transfer --input handoff.md'],
      load: async () => (await import('./transfer.ts')).define,
    },
  ],
};
