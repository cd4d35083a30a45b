import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { type Ecosystem, manifestOf } from './project.ts';

const ConfigSchema = z.object({ tasks: z.record(z.string(), z.unknown()).catch({}) }).catch({ tasks: {} });
const TEST_FILE = /(^|[/._])test\.[jt]sx?$/;

export const deno: Ecosystem = {
  markers: ['deno.json', 'deno.jsonc'],
  async propose(project) {
    const { files } = project;
    const { tasks } = await manifestOf(
      project,
      files.has('deno.json') ? 'deno.json' : 'deno.jsonc',
      parse,
      ConfigSchema,
    );
    const hasTests = [...files].some((path) => TEST_FILE.test(path));
    return {
      toolchain: 'Deno',
      // The second downloads what the tests import by address.
      setup: [
        `deno install${files.has('deno.lock') ? ' --frozen' : ''}`,
        ...(hasTests ? ['deno test --no-run --no-check'] : []),
      ],
      verify: ['test' in tasks ? 'deno task test' : 'deno test --allow-all'],
    };
  },
};
