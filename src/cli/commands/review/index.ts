import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Review, read-only',
  commands: [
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
