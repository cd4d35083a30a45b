import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Many jobs at once',
  commands: [
    {
      name: 'fleet',
      summary: 'Run the jobs in a YAML file side by side',
      examples: [
        'agy-gate fleet fleet.yaml --concurrency 8 --combine',
        'agy-gate fleet fleet.yaml --shard 1/4 --export results',
        'agy-gate fleet fleet.yaml --from results',
      ],
      load: async () => (await import('./fleet.ts')).define,
    },
    {
      name: 'watch',
      summary: 'Show a live board of jobs',
      examples: ['agy-gate watch', 'agy-gate watch fleet-3f2a91c0'],
      load: async () => (await import('./watch.ts')).define,
    },
    {
      name: 'report',
      summary: "Write one HTML page with each job's diff, checks and findings",
      examples: ['agy-gate report fleet-3f2a91c0 --html report.html', 'agy-gate report --repo . --html'],
      load: async () => (await import('./report.ts')).define,
    },
    {
      name: 'supervise-fleet',
      summary: 'Run a fleet that --background handed over',
      examples: [],
      hidden: true,
      load: async () => (await import('./supervise.ts')).define,
    },
  ],
};
