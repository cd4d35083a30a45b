import { accessSync, appendFileSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Command, Option } from 'commander';
import { messageOf, type Outcome, outcomeOf, usageError } from '../../../../base/outcome.ts';
import { FAIL_ON } from '../../../../gate/grounding/index.ts';
import { renderAnnotations, renderStepSummary } from '../../../review/render/github.ts';
import { renderMarkdown } from '../../../review/render/markdown.ts';
import { renderSarif } from '../../../review/render/sarif.ts';
import { renderTerminal } from '../../../review/render/terminal.ts';
import type { ReviewResult } from '../../../review/result.ts';
import { finish } from '../../command.ts';
import { repeatable } from '../../options.ts';

type Render<T> = (result: T) => string;
export type Formats<T> = { terminal: Render<T> } & Record<string, Render<T>>;

interface OutputOptions {
  format?: string;
  output?: string[];
  background?: boolean;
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

export function shellOption(): Option {
  return new Option('--shell', 'give the model a shell in the sandbox; only for code that you trust');
}

export function addOutputOptions<T>(command: Command, formats: Formats<T>): Command {
  return command
    .addOption(new Option('--format <format>', 'how to write the result').choices(Object.keys(formats)))
    .addOption(repeatable('--output <file>', 'write it to a file, in --format or else as its extension says'));
}

/** Writes a result to stdout and to each `--output`. */
export function deliver<T extends Outcome>(command: Command, formats: Formats<T>, result: T): void {
  const { format, output = [] } = command.opts<OutputOptions>();
  const isForFile = isFormatForFile(command);
  const renderer = (name = 'terminal'): Render<T> => formats[name] ?? formats.terminal;
  for (const file of output) {
    const render = renderer((isForFile && format) || FORMAT_OF_EXTENSION[extname(file).toLowerCase()]);
    writeFileSync(file, `${stripVTControlCharacters(render(result))}\n`);
  }
  finish(command, result, renderer(isForFile ? undefined : format));
}

/** Runs a command's action once its `--output` files are known to be writable, so that no quota is spent in vain. */
export async function withOutputs(command: Command, action: () => Promise<void>): Promise<void> {
  const { format, output = [], background } = command.opts<OutputOptions>();
  if (format === 'json' && !isFormatForFile(command)) command.setOptionValue('json', true);
  try {
    if (background && output.length > 0) {
      throw usageError(
        'conflicting_options',
        '--output needs the result now. Drop --background, or use `agy-gate wait JOB --json`.',
      );
    }
    output.forEach(requireWritable);
    await action();
  } catch (error) {
    if (!command.opts().json) throw error;
    finish(command, outcomeOf(error), () => '');
  }
}

/** Annotations work only on stdout, and several files cannot all be meant to hold one format. */
function isFormatForFile(command: Command): boolean {
  const { format, output = [] } = command.opts<OutputOptions>();
  return output.length === 1 && format !== 'github';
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
