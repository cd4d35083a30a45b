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
      name: 'translate',
      summary: 'Translate text or Markdown, and check what had to stay',
      examples: [
        'agy-gate translate "Save changes?" --to de --tone formal',
        'agy-gate translate --input README.md --to ja --glossary terms.csv --strict --output README.ja.md',
      ],
      load: async () => (await import('./translate.ts')).define,
    },
    {
      name: 'search',
      summary: 'Answer from the web with sources, or fetch one page as Markdown',
      examples: [
        'agy-gate search "When does Node 22 reach end of life?"',
        'agy-gate search https://example.com/guide --output guide.md',
      ],
      load: async () => (await import('./web.ts')).defineSearch,
    },
    {
      name: 'research',
      summary: 'Research a topic on the web, with a source for each finding',
      examples: ['agy-gate research "SQLite or Postgres for a job queue" --output report.md'],
      load: async () => (await import('./web.ts')).defineResearch,
    },
    {
      name: 'vision',
      summary: 'Ask about local images',
      examples: ['agy-gate vision "What differs?" before.png after.png'],
      load: async () => (await import('./images.ts')).defineVision,
    },
    {
      name: 'image',
      summary: 'Generate an image',
      examples: ['agy-gate image "A flat icon of a garden gate" --output icon.png'],
      load: async () => (await import('./images.ts')).defineImage,
    },
    {
      name: 'transfer',
      summary: 'Start an agy conversation from a handoff brief',
      examples: ['agy-gate transfer --input handoff.md'],
      load: async () => (await import('./transfer.ts')).define,
    },
    {
      name: 'graphify',
      summary: 'Keep a graphify knowledge graph fresh on agy',
      examples: ['agy-gate graphify setup', 'agy-gate graphify update', 'agy-gate graphify rules >> AGENTS.md'],
      load: async () => (await import('./graphify.ts')).define,
    },
  ],
};
