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
    {
      name: 'init',
      summary: "Save this repository's setup and test commands",
      examples: ['agy-gate init', 'agy-gate init --dry-run'],
      load: async () => (await import('./init.ts')).define,
    },
    {
      name: 'doctor',
      summary: 'Try everything that a job needs, and say how to fix it',
      examples: [
        'agy-gate doctor',
        'agy-gate doctor --quick',
        'agy-gate doctor --live',
        'agy-gate doctor --report > report.md',
      ],
      load: async () => (await import('./doctor.ts')).define,
    },
    {
      name: 'completion',
      summary: 'Print tab completion for bash, zsh or fish',
      examples: [
        'eval "$(agy-gate completion bash)"',
        'agy-gate completion zsh > ~/.zfunc/_agy-gate',
        'agy-gate completion fish > ~/.config/fish/completions/agy-gate.fish',
      ],
      load: async () => (await import('./completion.ts')).define,
    },
    {
      name: 'schema',
      summary: 'Print the JSON Schema of a file format',
      examples: ['agy-gate schema', 'agy-gate schema fleet > fleet.schema.json'],
      load: async () => (await import('./schema.ts')).define,
    },
  ],
};
