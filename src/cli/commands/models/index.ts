import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Models, personas and settings',
  commands: [
    {
      name: 'login',
      summary: 'Sign agy in for jobs, which cannot use a keyring',
      examples: ['agy-gate login', 'agy-gate login --logout'],
      load: async () => (await import('./login.ts')).define,
    },
    {
      name: 'models',
      summary: 'List your models, with the efforts that each accepts',
      examples: ['agy-gate models', 'agy-gate models --for "Fix the deadlock in the pool"'],
      load: async () => (await import('./models.ts')).define,
    },
    {
      name: 'quota',
      summary: 'Show how much of your quota is left',
      examples: ['agy-gate quota'],
      load: async () => (await import('./quota.ts')).define,
    },
    {
      name: 'personas',
      summary: 'List, show and validate the roles that a worker can take',
      examples: ['agy-gate personas list', 'agy-gate personas show oracle', 'agy-gate personas validate ./migrator.md'],
      load: async () => (await import('./personas.ts')).define,
    },
    {
      name: 'profiles',
      summary: 'List and show ready-made shapes of job',
      examples: ['agy-gate profiles list', 'agy-gate profiles show bounded-test-backfill'],
      load: async () => (await import('./profiles.ts')).define,
    },
    {
      name: 'config',
      summary: 'Read and change settings',
      examples: ['agy-gate config get', 'agy-gate config set effort auto', 'agy-gate config unset model'],
      load: async () => (await import('./config.ts')).define,
    },
  ],
};
