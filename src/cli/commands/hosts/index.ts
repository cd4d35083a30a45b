import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Use it from an agent',
  commands: [
    {
      name: 'install',
      summary: 'Add agy-gate to Codex, Claude Code or pi',
      examples: ['agy-gate install codex', 'agy-gate install claude', 'agy-gate install pi'],
      load: async () => (await import('./install.ts')).defineInstall,
    },
    {
      name: 'uninstall',
      summary: 'Take it out again',
      examples: ['agy-gate uninstall codex'],
      load: async () => (await import('./install.ts')).defineUninstall,
    },
    {
      name: 'mcp',
      summary: 'Serve the tools to an MCP client on stdio',
      examples: ['agy-gate mcp', 'agy-gate mcp --root ~/src/app --root ~/src/lib'],
      load: async () => (await import('./mcp.ts')).define,
    },
    {
      name: 'stop-review',
      summary: "Review an agent's work in this repository whenever it stops",
      examples: ['agy-gate stop-review on --fail-on medium', 'agy-gate stop-review off', 'agy-gate stop-review'],
      load: async () => (await import('./stop-review.ts')).define,
    },
    {
      name: 'stop-hook',
      summary: "Answer an agent's Stop event, read from stdin",
      examples: [],
      hidden: true,
      load: async () => (await import('./stop-hook.ts')).define,
    },
  ],
};
