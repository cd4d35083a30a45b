import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'The gate on its own',
  commands: [
    {
      name: 'judge',
      summary: 'Gate a commit, a branch or uncommitted work, with no agy',
      examples: [
        'agy-gate judge --setup "npm ci" --verify "npm test"',
        'agy-gate judge feature --base main --prove fix',
      ],
      load: async () => (await import('./judge.ts')).define,
    },
    {
      name: 'check',
      summary: "Judge any tool's work in any checkout",
      examples: [
        'agy-gate check --envelope ../result.json --base "$BASE" --only src/ --allow node_modules --verify "npm test"',
      ],
      load: async () => (await import('./check.ts')).define,
    },
    {
      name: 'receipt',
      summary: 'Show a receipt, or check it against a commit',
      examples: [
        'agy-gate receipt show parser-tests-3f2a --format markdown',
        'agy-gate receipt verify receipt.json --repo . --rerun --base origin/main --verify "npm test"',
      ],
      load: async () => (await import('./receipt.ts')).define,
    },
  ],
};
