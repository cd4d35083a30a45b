import { workerSettings } from '../../config/schema.ts';
import { oneLine } from '../../render/text.ts';
import { doctor, models, quota } from '../tools/account.ts';
import { Boundary } from '../tools/boundary.ts';
import { callTool, type Reply, type Tool } from '../tools/tool.ts';
import type { Context, Pi } from './api.ts';
import type { Choices } from './tools.ts';

const DEFAULT = 'default';

export function registerCommands(pi: Pi, choices: Choices): void {
  const chooser = (key: keyof Choices, optionsOf: (context: Context) => Promise<string[] | undefined>): void =>
    pi.registerCommand(`agy-${key}`, {
      description: `Choose agy's ${key} until pi exits`,
      async handler(words, context) {
        const options = words.trim() === DEFAULT ? [] : await optionsOf(context);
        if (options) await choose(choices, key, [DEFAULT, ...options], words.trim(), context);
      },
    });
  chooser('effort', async () => workerSettings.effort.unwrap().options);
  chooser('model', async (context) => {
    const reply = await call(models, context);
    if (reply.refused) context.ui.notify(reply.report, 'error');
    return reply.models as string[] | undefined;
  });
  for (const tool of [doctor, quota]) {
    pi.registerCommand(`agy-${tool.name}`, {
      description: tool.description,
      async handler(_words, context) {
        const { exit, report } = await call(tool, context);
        context.ui.notify(report, exit === 0 ? 'info' : 'error');
      },
    });
  }
}

function call(tool: Tool, { cwd }: Context): Promise<Reply> {
  return callTool(tool, {}, { boundary: new Boundary([cwd]) });
}

async function choose(
  choices: Choices,
  key: keyof Choices,
  options: string[],
  typed: string,
  { ui }: Context,
): Promise<void> {
  const choice = typed || (await ui.select(`agy's ${key}, now ${choices[key] ?? DEFAULT}`, options));
  if (choice === undefined) return;
  if (!options.includes(choice)) return ui.notify(oneLine(`"${choice}" is not one of ${options.join(', ')}.`), 'error');
  choices[key] = choice === DEFAULT ? undefined : choice;
  const chosen = [choices.model, choices.effort].filter(Boolean).join(', ');
  ui.setStatus('agy-gate', chosen ? oneLine(`agy: ${chosen}`) : undefined);
  ui.notify(oneLine(`agy's ${key}: ${choice}`), 'info');
}
