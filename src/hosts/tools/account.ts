import * as z from 'zod';
import { PASSED } from '../../../gate/index.ts';
import { findAgy, listModels, readQuota } from '../../agy/index.ts';
import { oneLine, printable } from '../../render/text.ts';
import { doctor as diagnose } from '../../setup/doctor/doctor.ts';
import { brief } from './replies.ts';
import { defineTool } from './tool.ts';

export const models = defineTool({
  name: 'models',
  description: 'Lists the models that agy offers this account.',
  effect: 'queries',
  schema: z.strictObject({}),
  async call(_request, { signal }) {
    const offered = await listModels(await findAgy({}), signal);
    const lines = offered.map(({ slug, label }) => oneLine(`${slug}  ${label}`));
    return { ...PASSED, models: offered.map(({ slug }) => slug), report: lines.join('\n') };
  },
});

export const quota = defineTool({
  name: 'quota',
  description: "Says how much of the account's agy quota is left. Asking spends none.",
  effect: 'queries',
  schema: z.strictObject({}),
  async call(_request, { signal }) {
    const lines = (await readQuota(await findAgy({}), signal)).flatMap((group) =>
      group.buckets.map(({ name, remaining_fraction }) =>
        oneLine(`${group.name}, ${name}: ${Math.floor(remaining_fraction * 100)}% left`),
      ),
    );
    return { ...PASSED, report: lines.join('\n') };
  },
});

export const doctor = defineTool({
  name: 'doctor',
  description: 'Checks that agy, git, the sandbox and the repository are ready, and gives the fix for any that is not.',
  effect: 'queries',
  schema: z.strictObject({ repo: z.string().optional().describe('Default: the current one.') }),
  async call({ repo }, { boundary, signal }) {
    const { exit, reasons, checks } = await diagnose({ repo: await boundary.folderIfAny(repo), sandbox: 'on', signal });
    const lines = checks.map(({ status, name, message }) => `${status.padEnd(4)}  ${name}: ${printable(message)}`);
    return { exit, reasons: brief(reasons), report: lines.join('\n') };
  },
});
