import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'The gate on its own',
  commands: [
    {
      name: 'check',
      summary: "Judge any tool's work in any checkout",
      examples: [
        'agy-gate check --envelope ../result.json --base "$BASE" --only src/ --allow node_modules --verify "npm test"',
      ],
      load: async () => (await import('./check.ts')).define,
    },
  ],
};
