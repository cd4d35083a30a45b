import { listTree } from '../../../base/git/objects.ts';
import type { Reason } from '../../../base/outcome.ts';
import { lastLines } from '../../render/text.ts';
import { type Case, type Diagnosis, isTheTask, orNameIt, rootSeenBy } from './case.ts';

/** A toolchain that is too old or too new for the project, or a runner that lacks a plugin, in its own words. */
const UNFIT: [RegExp, tool: string][] = [
  [/go\.(mod|work) requires go >=/, 'go'],
  [/requires rustc \d|requires the Cargo feature called/, 'rust'],
  [
    /Source option \d+ is no longer supported|release version \d+ not supported|invalid (target|source) release/,
    'java',
  ],
  [/Unsupported class file major version|UnsupportedClassVersionError/, 'java'],
  [/^(pytest|__main__\.py|python -m pytest): error: unrecognized arguments|Missing required plugins/m, 'pytest'],
];
/** A frame of a stack trace in an installed package, and that package's name. */
const INSTALLED_FRAME = /(?:File "|^\s+at .*)\S*(?:(?:site|dist)-packages|node_modules)\/(?:@[\w.-]+\/)?_?(\w[\w-]*)/gm;
/** pytest shows no stack trace for this. */
const PLUGIN_FAILED = /^Error while loading plugin|\bPluginValidationError: /m;
/** Where tsc, tsd or mypy found an error in the types of an installed package, and that package's name. */
const INSTALLED_TYPES =
  /^[ \t]*\S*(?:node_modules|-packages)\/((?:@[\w.-]+\/)?[\w-]+)\S*\.(?:d\.[cm]?ts[:(]\d|pyi?:[\d:]+ error:).*\n?.*/m;
/** Package managers repeat the command, and pytest says where its settings are. */
const PREAMBLE = /^([>$] |(rootdir|configfile|inifile|testpaths): ).*/gm;
const INSTALLED = /-packages\/|node_modules\/|venv\/bin\//;
const BEFORE_PACKAGE = /.*(-packages|node_modules)\//;

/** A runner or a tool that gave up before it had come to any of the project's code. */
export const brokenRunner: Diagnosis = async (failed) => {
  const { text, command, ranTests } = failed;
  if (ranTests) return undefined;
  const unfit = UNFIT.find(([words]) => words.test(text));
  const tools = unfit ? [unfit[1]] : crashedTools(text);
  const tool = tools.find((name) => command.includes(name)) ?? tools[0];
  if (tool === undefined || isTheTask(failed, tools)) return undefined;
  if (!unfit && (await blamesProject(failed))) return undefined;
  const cause = text.split('\n').find((line) => unfit?.[0].test(line)) ?? lastLines(withoutFrames(text), 6);
  return unsuited(tool, `\`${command}\` cannot start.`, cause);
};

/** A type checker that is too old for what is installed today, or the other way round. */
export const brokenTypes: Diagnosis = async (failed) => {
  const [cause, name] = INSTALLED_TYPES.exec(failed.text) ?? [];
  if (!cause || !name || isTheTask(failed, [name]) || (await blamesProject(failed))) return undefined;
  return unsuited(name, `\`${failed.command}\` finds errors only in the types of installed packages.`, cause);
};

function unsuited(name: string, fault: string, cause: string): Reason {
  const wanted = name === 'java' ? 'Set JAVA_HOME and PATH to a JDK' : `Use a version of ${name}`;
  const cure = `${wanted} that suits the project, or correct \`setup\` or \`verify\`. ${orNameIt(name)}`;
  return { code: 'runner_broken', message: `${fault} ${cure}\n${cause.replace(/ +$/gm, '').trim().slice(-600)}` };
}

function crashedTools(text: string): string[] {
  const framed = [...text.matchAll(INSTALLED_FRAME)].map(([, name = '']) => name);
  return PLUGIN_FAILED.test(text) ? ['pytest', ...framed] : framed;
}

function withoutFrames(text: string): string {
  return text.replace(/^(\s+at |\s*$).*\n/gm, '');
}

/** Whether the output names a file of the project, also as an installed copy, or one that its build should have made. */
async function blamesProject(failed: Case): Promise<boolean> {
  const { text, tree, workspace } = failed;
  const said = text.replace(PREAMBLE, '');
  const places = [`${rootSeenBy(failed)}/`, "'./", "'../", '"./', '"../'];
  const isInside = (word: string): boolean => places.some((place) => word.includes(place)) && !INSTALLED.test(word);
  if (said.split(/\s/).some(isInside)) return true;
  const named = new Set(said.match(/[\w@./+-]+\.\w+/g)?.map((word) => word.replace(BEFORE_PACKAGE, '')));
  const endings = (path: string): string[] => path.split('/').map((_, at, parts) => parts.slice(at).join('/'));
  return (await listTree(workspace.checkout.git, tree)).some(({ path }) =>
    endings(path).some((each) => named.has(each)),
  );
}
