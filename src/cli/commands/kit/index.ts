import type { CommandGroup } from '../../command.ts';

export const group: CommandGroup = {
  title: 'The gate on its own',
  commands: [
    {
      name: 'conformance',
      summary: 'Test a gate, ours or any other, against the fixture kit',
      examples: [
        'agy-gate conformance',
        'agy-gate conformance --gate ./qa-gate.sh --kit v1 --level core --level hidden',
        'agy-gate conformance --gate ./my-gate --fixture "hidden/submodule-*" --keep',
        'agy-gate conformance --format junit --output conformance.xml',
      ],
      load: async () => (await import('./conformance.ts')).define,
    },
  ],
};
