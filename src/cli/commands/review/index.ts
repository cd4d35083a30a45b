import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Review, read-only',
  commands: [
    {
      name: 'review',
      summary: 'Review a change; only findings whose quoted code is real count',
      examples: [
        'agy-gate review',
        'agy-gate review --base main --fail-on medium --output review.sarif',
        'agy-gate review --base main --reproduce --verify "npm test"',
        'agy-gate review --symbol Cart.total --security --agentic',
        'agy-gate review --file src/cart.ts:10-60 --focus "rounding"',
      ],
      load: async () => (await import('./review.ts')).define,
    },
    {
      name: 'explore',
      summary: 'Answer a question about the code, with quotes that are checked',
      examples: ['agy-gate explore "Where are prices rounded?"', 'agy-gate explore --output inventory.md'],
      load: async () => (await import('./explore.ts')).define,
    },
    {
      name: 'ground',
      summary: "Judge any tool's review report: a finding counts only if its quote is real",
      examples: [
        'agy-gate ground --report review.json',
        'agy-gate ground --report review.json --repo ../app --fail-on medium --output review.sarif',
      ],
      load: async () => (await import('./ground.ts')).define,
    },
  ],
};
