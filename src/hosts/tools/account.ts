import * as z from 'zod';
import { PASSED } from '../../../base/outcome.ts';
import type { QuotaBucket } from '../../agy/index.ts';
import { doctor as diagnose } from '../../doctor/doctor.ts';
import * as account from '../../models/catalogue.ts';
import { oneLine, printable } from '../../render/text.ts';
import { brief } from './replies.ts';
import { defineTool } from './tool.ts';

export const models = defineTool({
  name: 'models',
  description: 'Lists the models that agy offers this account.',
  effect: 'queries',
  schema: z.strictObject({}),
  async call(_request, { signal }) {
    const offered = (await account.models({ signal })).models;
    const lines = offered.map(({ slug, label, efforts }) =>
      oneLine(`${slug}: ${label} (efforts: ${efforts.join(', ') || 'none'})`),
    );
    return { ...PASSED, models: offered.map(({ slug }) => slug), report: lines.join('\n') };
  },
});

export const quota = defineTool({
  name: 'quota',
  description: "Says how much of the account's agy quota is left. Asking spends none.",
  effect: 'queries',
  schema: z.strictObject({}),
  async call(_request, { signal }) {
    const lines = (await account.quota(signal)).flatMap(({ name, buckets }) =>
      buckets.map((each) => quotaLine(name, each)),
    );
    return { ...PASSED, report: lines.join('\n') };
  },
});

function quotaLine(group: string, { name, remaining_fraction, reset_time }: QuotaBucket): string {
  const left = `${Number((remaining_fraction * 100).toFixed(1))}% left`;
  return oneLine(`${group}, ${name}: ${left}${reset_time ? `, until ${reset_time}` : ''}`);
}

export const doctor = defineTool({
  name: 'doctor',
  description: 'Checks that agy, git, the sandbox and the repository are ready, and gives the fix for any that is not.',
  effect: 'queries',
  schema: z.strictObject({ repo: z.string().optional().describe('Default: the current one.') }),
  async call({ repo }, { boundary, signal }) {
    const { exit, reasons, checks } = await diagnose({
      repo: await boundary.folderIfAny(repo),
      sandbox: 'on',
      quick: true,
      signal,
    });
    const lines = checks.map(({ status, name, message }) => `${status.padEnd(4)}  ${name}: ${printable(message)}`);
    return { exit, reasons: brief(reasons), report: lines.join('\n') };
  },
});
