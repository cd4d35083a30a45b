import { parse } from '../source/parse.ts';
import { SYNTAX } from '../source/syntax.ts';
import { childrenOf, deepKeyOf, descend, flatten, SEPARATOR, type Statement, shapeOf } from '../source/tree.ts';

const MAVEN_RUNNER = /surefire|failsafe/;
const MAVEN_SETTING =
  /<(?:skipTests|skipITs|maven\.test\.[\w.]+|test|testFailureIgnore|testSourceDirectory|groups|excludedGroups|surefire\.(?!version)[\w.]+)>[^<]*/g;
const GRADLE_CONTAINER = /^(?:(?:sub|all)projects|tasks|android|kotlin|afterEvaluate)\{/;
const GRADLE_HARMLESS =
  /^(?:dependencies|plugins|repositories|buildscript|import|configurations|testLogging)\b|^(?:val|def|ext)\b.*=""$/;

/** What a Maven, Gradle or Vite build file says about tests, one setting a line. */
export function buildLines(path: string, text: string): string[] {
  if (path.endsWith('.xml')) return mavenLines(text);
  return path.includes('.gradle') ? gradleLines(parse(text, SYNTAX.kotlin)) : viteLines(text);
}

function mavenLines(text: string): string[] {
  const [start = '', ...commented] = text.split('<!--');
  const xml = [start, ...commented.map((part) => part.slice(part.indexOf('-->') + 3))].join('').replace(/\s+/g, '');
  const plugins = xml
    .split('<plugin>')
    .slice(1)
    .map((part) => part.split('</plugin>')[0] ?? '');
  const configurations = plugins
    .filter((plugin) => MAVEN_RUNNER.test(plugin) || /<(?:skip>true|testExcludes)/.test(plugin))
    .map((plugin) => plugin.replace(/<(version|groupId|artifactId)>[^<]*<\/\1>|<\/?dependenc\w+>/g, ''));
  return [...configurations.filter(Boolean), ...(xml.match(MAVEN_SETTING) ?? [])];
}

function gradleLines(statements: Statement[]): string[] {
  return statements.flatMap((statement) => {
    const shape = shapeOf(statement.nodes).slice(0, 500);
    if (GRADLE_HARMLESS.test(shape)) return [];
    if (GRADLE_CONTAINER.test(shape)) return gradleLines(childrenOf(statement));
    const code = spelt(deepKeyOf([statement]));
    return /\btest|Test|\benabled = false|\bonlyIf\b|excludedTaskNames/.test(code)
      ? [code.replace(/\d+(?:\.\d+)+/g, 'N')]
      : [];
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
