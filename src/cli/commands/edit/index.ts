import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Delegate an edit',
  commands: [
    {
      name: 'run',
      summary: 'Turn a task into a verified commit',
      examples: [
        'agy-gate run "Add error-path tests for src/parser.ts" --only test/ --setup "npm ci" --verify "npm test"',
        'agy-gate run --task-file bug.md --verify "cargo test" --prove fix --background',
      ],
      load: async () => (await import('./run.ts')).define,
    },
    {
      name: 'diff',
      summary: "Show a job's change, and anything held against it",
      examples: ['agy-gate diff parser-tests-3f2a', 'agy-gate diff parser-tests-3f2a --attempt 1 --stat'],
      load: async () => (await import('./diff.ts')).define,
    },
    {
      name: 'recheck',
      summary: 'Gate the same work again, under new terms or on a new base',
      examples: [
        'agy-gate recheck parser-tests-3f2a --only test/ --only fixtures/',
        'agy-gate recheck parser-tests-3f2a --onto origin/main',
      ],
      load: async () => (await import('./recheck.ts')).define,
    },
    {
      name: 'approve',
      summary: 'Consent to what a job is held for, so that it passes',
      examples: ['agy-gate approve parser-tests-3f2a'],
      load: async () => (await import('./approve.ts')).define,
    },
    {
      name: 'apply',
      summary: "Bring a job's change into your working files",
      examples: ['agy-gate apply parser-tests-3f2a', 'agy-gate apply parser-tests-3f2a --no-recheck'],
      load: async () => (await import('./apply.ts')).define,
    },
    {
      name: 'land',
      summary: "Commit a job's change on a new branch, ready for a pull request",
      examples: [
        'agy-gate land parser-tests-3f2a',
        'agy-gate land parser-tests-3f2a --onto origin/main --branch parser-tests',
      ],
      load: async () => (await import('./land.ts')).define,
    },
  ],
};
