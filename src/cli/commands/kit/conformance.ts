import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Command, Option } from 'commander';
import which from 'which';
import { Exit, Failure, messageOf, type Outcome, outcomeOf, usageError } from '../../../../base/outcome.ts';
import { packageFile, SELF } from '../../../../base/package.ts';
import {
  DEFAULT_TIMEOUT_MS,
  KitError,
  LATEST,
  LEVELS,
  loadKit,
  type Report,
  runKit,
  VERSIONS,
  type Version,
} from '../../../../conformance/runner/index.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { repeatable, wholeNumber } from '../../options.ts';
import { junitReport } from './junit.ts';
import { select } from './select.ts';
import { textReport } from './text.ts';

/** The kit's exit for wrong answers, as test runners have it. */
const SOME_WRONG = 1;
const LONGEST_TIMEOUT_S = 3600;

const FORMATS = { text: textReport, json: (report: Report) => JSON.stringify(report), junit: junitReport };

interface Options {
  gate?: string;
  kit: Version;
  level?: string[];
  fixture?: string[];
  format: keyof typeof FORMATS;
  output?: string;
  timeout: number;
  keep?: boolean;
  json?: boolean;
}

export const define: Define = (command) => {
  command
    .option('--gate <executable>', 'the gate to test (default: this one)')
    .addOption(new Option('--kit <version>', 'of the fixtures').choices(Object.keys(VERSIONS)).default(LATEST))
    .addOption(repeatable('--level <level>', `run only this level: ${LEVELS.join(', ')}`))
    .addOption(repeatable('--fixture <glob>', 'run only the fixtures that match, such as "core/only-*"'))
    .addOption(new Option('--format <format>', 'of the report').choices(Object.keys(FORMATS)).default('text'))
    .option('--output <file>', 'write the report here, and print the text one')
    .option('--timeout <seconds>', 'for each run of the gate', wholeNumber, DEFAULT_TIMEOUT_MS / 1000)
    .option('--keep', 'keep the folder of each fixture that the gate gets wrong')
    .addHelpText('after', '\nExits: 0 all right, 1 some wrong, 2 the kit is damaged.')
    .action(conformance);
};

async function conformance(options: Options, command: Command): Promise<void> {
  const { format, output } = options;
  const printsJson = options.json || (format === 'json' && output === undefined);
  command.setOptionValue('json', printsJson);
  try {
    checkOptions(options);
    const report = await run(options);
    const result = { ...outcomeFor(report), ...report };
    if (output !== undefined) save(output, format, result);
    finish(command, result, output === undefined ? FORMATS[format] : textReport);
  } catch (error) {
    const failure = error instanceof KitError ? unusableKit(error) : error;
    if (!printsJson) throw failure;
    finish(command, outcomeOf(failure), () => '');
  }
}

function save(file: string, format: Options['format'], report: Report): void {
  const text = FORMATS[format](report);
  writeFileSync(file, `${format === 'text' ? stripVTControlCharacters(text) : text}\n`);
}

function unusableKit({ code, message, files }: KitError): Failure {
  const details = files.map((file) => ({ code, ...file }));
  return new Failure(Exit.prerequisite, { code, message }, details);
}

async function run(options: Options): Promise<Report> {
  const gate = options.gate === undefined ? SELF : [findGate(options.gate)];
  const kit = loadKit(packageFile('conformance'), options.kit);
  const fixtures = select(kit, options.level, options.fixture);
  const status = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  try {
    return await runKit(kit, {
      gate,
      fixtures,
      timeoutMs: options.timeout * 1000,
      keep: options.keep,
      signal: interruptSignal(),
      onProgress: (done, total) => status(`${done} of ${total} fixtures`),
    });
  } finally {
    status('');
  }
}

function checkOptions({ json, format, output, timeout }: Options): void {
  if (json && format === 'junit' && output === undefined) {
    throw usageError('usage', '--json and --format junit both want stdout. Add --output FILE for the JUnit report.');
  }
  if (timeout < 1 || timeout > LONGEST_TIMEOUT_S) {
    throw usageError('usage', `--timeout is from 1 to ${LONGEST_TIMEOUT_S} seconds.`);
  }
  if (output === undefined) return;
  try {
    mkdirSync(dirname(output), { recursive: true });
    const existing = statSync(output, { throwIfNoEntry: false });
    if (existing?.isDirectory() || output === '') throw new Error('it is not a file');
    accessSync(existing ? output : dirname(output), constants.W_OK);
  } catch (error) {
    throw usageError('bad_output', `Cannot write the report to "${output}": ${messageOf(error)}.`);
  }
}

/** A file of that name here comes first, and then one on the PATH. */
function findGate(name: string): string {
  const found = which.sync(resolve(name), { nothrow: true }) ?? which.sync(name, { nothrow: true });
  if (found) return resolve(found);
  const remedy = 'Give its path and make it executable (chmod +x); put any arguments in a wrapper script.';
  throw usageError('gate_not_executable', `The gate "${name}" is not an executable file. ${remedy}`);
}

function outcomeFor({ fixtures }: Report): Outcome {
  const reasons = fixtures
    .filter(({ status }) => status === 'wrong')
    .map(({ id, problems }) => ({ code: 'fixture_wrong', message: problems.join('; '), path: id }));
  return { exit: reasons.length > 0 ? SOME_WRONG : Exit.passed, reasons };
}
