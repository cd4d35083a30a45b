import type { Flags } from './flags.ts';
import { emit, print, quit } from './output.ts';
import type { Script } from './script.ts';
import { printResult } from './session.ts';
import { isSignedIn } from './sign-in.ts';

const MODELS = [
  ...['gemini-4-neon-high', 'gemini-4-argon-high', 'gemini-4-carbon-high', 'gemini-4-hydrogen-high'],
  ...['gemini-3.8-flash-high', 'gemini-3.8-flash-medium', 'gemini-3.8-flash-low'],
  ...['gemini-3.1-pro-high', 'gemini-3.1-pro-low', 'claude-sonnet-4-6', 'gpt-oss-120b-medium'],
];
const QUOTA_GROUPS = { gemini: 'Gemini Models', '3p': 'Claude and GPT models' };
const QUOTA_WINDOWS = [
  { window: 'weekly', name: 'Weekly Limit Remaining', hours: 168 },
  { window: '5h', name: 'Five Hour Limit Remaining', hours: 5 },
];

export function listModels(script: Script): void {
  if (!isSignedIn(script)) quit(1, 'Error: Please sign in to view available models.');
  print('stderr', 'Fetching available models...\n');
  for (const slug of script.models ?? MODELS) print('stdout', `${slug}\t${labelOf(slug)}\n`);
}

function labelOf(slug: string): string {
  const words = slug.split('-').map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return words.join(' ').replace(/ (Low|Medium|High)$/, ' ($1)');
}

export function reportUsage(flags: Flags, script: Script): void {
  const { quota } = script;
  if (!isSignedIn(script)) quit(1, "Error: authentication required. Run 'agy' to log in, then retry.");
  if (quota === false) quit(2, 'Error: /usage is not available with an API key');
  const groups = Object.entries(QUOTA_GROUPS).map(([prefix, name]) => ({
    name,
    buckets: QUOTA_WINDOWS.map(({ hours, ...bucket }) => ({
      id: `${prefix}-${bucket.window}`,
      ...bucket,
      remaining_fraction: quota?.[`${prefix}-${bucket.window}`] ?? 1,
      reset_time: new Date(Date.now() + hours * 3_600_000).toISOString(),
    })),
  }));
  const rows = groups.flatMap(({ name, buckets }) =>
    buckets.map((bucket) => `${name}\t${bucket.name}\t${Math.round(bucket.remaining_fraction * 100)}%\n`),
  );
  const command = { name: 'usage', data: { groups } };
  if (flags['output-format'] === 'stream-json') emit({ event: 'command_result', command });
  const result = { conversation_id: '', status: 'SUCCESS', response: rows.join(''), num_turns: 0, command };
  printResult(flags, result);
}
