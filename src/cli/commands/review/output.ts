import { accessSync, appendFileSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Command, Option } from 'commander';
import { FAIL_ON, messageOf, type Outcome, outcomeOf, usageError } from '../../../../gate/index.ts';
import { renderAnnotations, renderStepSummary } from '../../../review/render/github.ts';
import { renderMarkdown } from '../../../review/render/markdown.ts';
import { renderSarif } from '../../../review/render/sarif.ts';
import { renderTerminal } from '../../../review/render/terminal.ts';
import type { ReviewResult } from '../../../review/result.ts';
import { finish } from '../../command.ts';
import { repeatable } from '../../options.ts';

type Render<T> = (result: T) => string;
export type Formats<T> = { terminal: Render<T> } & Record<string, Render<T>>;

export interface OutputOptions {
  format?: string;
  output?: string[];
}

export const REVIEW_FORMATS: Formats<ReviewResult> = {
  terminal: renderTerminal,
  markdown: renderMarkdown,
  json: (result) => JSON.stringify(result),
  sarif: renderSarif,
  github: (result) => {
    const summary = process.env.GITHUB_STEP_SUMMARY;
    if (summary) appendFileSync(summary, `${renderStepSummary(result)}\n`);
    return renderAnnotations(result);
  },
};

const FORMAT_OF_EXTENSION: Record<string, string> = { '.md': 'markdown', '.json': 'json', '.sarif': 'sarif' };

export function failOnOption(): Option {
  return new Option('--fail-on <severity>', 'exit 10 on a finding this grave or graver (default: high)').choices(
    FAIL_ON,
  );
}

export function addOutputOptions<T>(command: Command, formats: Formats<T>): Command {
  return command
    .addOption(new Option('--format <format>', 'how to write the result').choices(Object.keys(formats)))
    .addOption(repeatable('--output <file>', 'write it to a file, in --format or else as its extension says'));
}

/** Produces a result and writes it wherever it is wanted. The files are checked first, before quota is spent. */
export async function deliver<T extends Outcome>(
  command: Command,
  formats: Formats<T>,
  produce: () => Promise<T>,
): Promise<void> {
  const { format, output = [] } = command.opts<OutputOptions>();
  // Annotations work only on stdout, and several files cannot all be meant to hold one format.
  const isForFile = output.length === 1 && format !== 'github';
  const renderer = (name = 'terminal'): Render<T> => formats[name] ?? formats.terminal;
  try {
    output.forEach(requireWritable);
    const result = await produce();
    finish(command, result, renderer(isForFile ? undefined : format));
    for (const file of output) {
      const render = renderer((isForFile && format) || FORMAT_OF_EXTENSION[extname(file).toLowerCase()]);
      writeFileSync(file, `${stripVTControlCharacters(render(result))}\n`);
    }
  } catch (error) {
    if (format !== 'json' || isForFile) throw error;
    finish(command, outcomeOf(error), (outcome) => JSON.stringify(outcome));
  }
}

function requireWritable(file: string): void {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error('it is a folder');
    if (!stats) mkdirSync(dirname(file), { recursive: true });
    accessSync(stats ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw usageError('output_unwritable', `Cannot write ${file}: ${messageOf(error)}. Give another --output.`);
  }
}
