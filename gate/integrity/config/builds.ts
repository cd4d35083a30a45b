import type { Edit } from '../contents.ts';
import type { Layout } from '../layout.ts';
import { parse, withinLimits } from '../source/parse.ts';
import { SYNTAX } from '../source/syntax.ts';
import { childrenOf, deepKeyOf, descend, flatten, SEPARATOR, type Statement, shapeOf } from '../source/tree.ts';
import { BUILD_FILE, BUILD_LISTS } from './manifests.ts';
import { plainLines } from './settings.ts';

const MAVEN_RUNNER = /surefire|failsafe|<(?:skip>true|testExcludes)/;
const MAVEN_CHECKER = /<artifactId>[^<]*(?:jacoco|checkstyle|pmd|spotbugs|enforcer|pitest)/;
const MAVEN_SETTING =
  /<(?:skipTests|skipITs|maven\.test\.[\w.]+|test|testFailureIgnore|testSourceDirectory|groups|excludedGroups|(?:jacoco|checkstyle|pmd|spotbugs|enforcer)\.(?:skip|fail\w+)|surefire\.(?!version)[\w.]+)>[^<]*/g;
const GRADLE_CONTAINER = /^(?:(?:sub|all)projects|tasks|android|kotlin|afterEvaluate)\{/;
const GRADLE_HARMLESS =
  /^(?:dependencies|plugins|repositories|buildscript|import|include|configurations|testLogging)\b|^(?:val|def|ext)\b.*=""$/;

const GRADLE_CHECKS =
  /\btest|Test|\benabled = false|\bonlyIf\b|excludedTaskNames|gnoreFailures|maxWarnings|minBound|abortOnError/;
const VERSION = /\d+(?:\.\d+){2,}|(?<=:|[vV]ersion[ =("]{1,6})\d+\.\d+/g;

interface Build {
  checks: string[];
  switches: string[];
}

/**
 * What a build file says about tests, one setting a line, before and after. Checks that were only added are left out,
 * and so are files that are gone, whose tests are looked for by their content.
 */
export function buildLines({ path, before = '', after = '' }: Edit, layout: Layout): [string[], string[]] {
  const [old, now] = [buildOf(path, before), buildOf(path, after)];
  const kept = new Set(now.checks);
  const lost = old.checks.filter((check) => !kept.has(check) && !layout.deletesFileNamed(check));
  return [[...old.switches, ...new Set(lost)], now.switches];
}

function buildOf(path: string, text: string): Build {
  const lists = BUILD_LISTS.filter(({ file }) => file.test(path));
  if (lists.length === 0 && !BUILD_FILE.test(path)) return { checks: [], switches: [] };
  const code = withoutComments(text);
  const found = (part: keyof Build): string[] =>
    lists
      .flatMap((list) => (list[part] && code.match(list[part])) ?? [])
      .map((each) => each.replace(/\s+/g, ' ').replace(/ ?([()]) ?/g, '$1'));
  const [checks, switches] = [found('checks'), found('switches')];
  if (!BUILD_FILE.test(path)) return { checks, switches };
  if (path.endsWith('.xml')) {
    const xml = code.replace(/\s+/g, '');
    const settings = [...mavenPlugins(xml, MAVEN_RUNNER), ...(xml.match(MAVEN_SETTING) ?? [])];
    return { checks: [...checks, ...mavenPlugins(xml, MAVEN_CHECKER)], switches: settings };
  }
  const read = () => (path.includes('.gradle') ? gradleLines(parse(text, SYNTAX.kotlin)) : viteLines(text));
  return { checks, switches: withinLimits(read) ?? plainLines(text) };
}

function withoutComments(text: string): string {
  const [start = '', ...commented] = text.split('<!--');
  return plainLines([start, ...commented.map((part) => part.slice(part.indexOf('-->') + 3))].join(''))
    .filter((line) => !line.startsWith('//'))
    .map((line) => line.replace(/\s+/g, ' ').replace(/ ?([(,:=]) ?/g, '$1'))
    .join('\n');
}

/** The configuration of these plugins, with the values of the properties that it names. */
function mavenPlugins(xml: string, which: RegExp): string[] {
  const properties = new Map([...xml.matchAll(/<([\w.-]+)>([^<]+)/g)].map(([, name, value]) => [name, value]));
  return xml
    .split('<plugin>')
    .slice(1)
    .map((part) => part.split('</plugin>')[0] ?? '')
    .filter((plugin) => which.test(plugin))
    .map((plugin) => plugin.replace(/<(version|groupId|artifactId)>[^<]*<\/\1>|<\/?dependenc\w+>/g, ''))
    .map((plugin) =>
      plugin.replace(/\$\{(?![\w.-]*version)([\w.-]+)\}/g, (_, name: string) => properties.get(name) ?? name),
    )
    .filter(Boolean);
}

function gradleLines(statements: Statement[]): string[] {
  return statements.flatMap((statement) => {
    const shape = shapeOf(statement.nodes).slice(0, 500);
    if (GRADLE_HARMLESS.test(shape)) return [];
    if (GRADLE_CONTAINER.test(shape)) return gradleLines(childrenOf(statement));
    const code = spelt(deepKeyOf([statement]));
    return GRADLE_CHECKS.test(code) ? [code.replace(VERSION, 'N')] : [];
  });
}

function viteLines(text: string): string[] {
  const nodes = parse(text, SYNTAX.javascript)
    .flatMap(descend)
    .flatMap((statement) => flatten(statement.nodes));
  const values = nodes.filter(
    (_, index) => /^"?test"?$/.test(nodes[index - 2]?.text ?? '') && nodes[index - 1]?.text === ':',
  );
  return values.map((node) => `test: ${spelt(deepKeyOf([{ ...node, nodes: [node], marks: [] }]))}`);
}

function spelt(key: string): string {
  return key.replaceAll(SEPARATOR, ' ');
}
