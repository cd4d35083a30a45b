import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'Follow and manage jobs',
  commands: [
    {
      name: 'list',
      summary: 'List jobs, newest first',
      examples: ['agy-gate list', 'agy-gate list --repo . --json'],
      load: async () => (await import('./status.ts')).defineList,
    },
    {
      name: 'status',
      summary: 'Say what a job is doing',
      examples: ['agy-gate status parser-tests-3f2a'],
      load: async () => (await import('./status.ts')).defineStatus,
    },
    {
      name: 'result',
      summary: "Print a job's report, and exit as it did",
      examples: ['agy-gate result parser-tests-3f2a --json'],
      load: async () => (await import('./result.ts')).defineResult,
    },
    {
      name: 'wait',
      summary: 'Wait for a job, then do as result does',
      examples: ['agy-gate wait parser-tests-3f2a --timeout 5m'],
      load: async () => (await import('./result.ts')).defineWait,
    },
    {
      name: 'logs',
      summary: "Print a job's log",
      examples: ['agy-gate logs parser-tests-3f2a --follow'],
      load: async () => (await import('./logs.ts')).define,
    },
    {
      name: 'continue',
      summary: 'Ask for more in the same conversation',
      examples: ['agy-gate continue parser-tests-3f2a "Cover empty input too"'],
      load: async () => (await import('./again.ts')).defineContinue,
    },
    {
      name: 'resume',
      summary: 'Carry on with a job that was cut short',
      examples: ['agy-gate resume parser-tests-3f2a'],
      load: async () => (await import('./again.ts')).defineResume,
    },
    {
      name: 'extend',
      summary: 'Give a running job more time',
      examples: ['agy-gate extend parser-tests-3f2a 15m'],
      load: async () => (await import('./steer.ts')).defineExtend,
    },
    {
      name: 'cancel',
      summary: 'Stop a job, keeping its work',
      examples: ['agy-gate cancel parser-tests-3f2a'],
      load: async () => (await import('./steer.ts')).defineCancel,
    },
    {
      name: 'discard',
      summary: 'Delete a job with its attempts and branch',
      examples: ['agy-gate discard parser-tests-3f2a'],
      load: async () => (await import('./cleanup.ts')).defineDiscard,
    },
    {
      name: 'gc',
      summary: 'Free idle workspaces and applied jobs',
      examples: ['agy-gate gc --dry-run'],
      load: async () => (await import('./cleanup.ts')).defineGc,
    },
    {
      name: 'supervise',
      summary: 'Run a job that --background handed over',
      examples: [],
      hidden: true,
      load: async () => (await import('./supervise.ts')).define,
    },
  ],
};
