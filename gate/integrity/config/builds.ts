import { posix } from 'node:path';
import type { Edit, Files } from '../files.ts';
import { parse } from '../syntax/parse.ts';
import { nodesOf } from '../syntax/tree.ts';
import { BUILD_FILE, BUILD_LISTS } from './manifests.ts';
import { plainLines } from './settings.ts';

const MAVEN_RUNNER = /<artifactId>[^<]*(?:surefire|failsafe)|<(?:skip>true|testExcludes)/;
const MAVEN_CHECKER = /<artifactId>[^<]*(?:jacoco|checkstyle|pmd|spotbugs|enforcer|pitest)/;
const MAVEN_SETTING =
  /<(?:skipTests|skipITs|maven\.test\.[\w.]+|test|testFailureIgnore|testSourceDirectory|groups|excludedGroups|(?:jacoco|checkstyle|pmd|spotbugs|enforcer)\.(?:skip|fail\w+)|surefire\.(?!version)[\w.]+)>[^<]*/g;
const GRADLE_HARMLESS =
  /^(?:dependencies|plugins|repositories|buildscript|import|include|configurations|testLogging)\b|^(?:val|def|ext)\b.*=["'][^"']*["']$/;

const GRADLE_CHECKS =
  /\btest|Test|\benabled=false|\bonlyIf\b|excludedTaskNames|gnoreFailures|maxWarnings|minBound|abortOnError/;
const VERSION = /\d+(?:\.\d+){2,}|(?<=:|[vV]ersion[ =("]{1,6})\d+\.\d+/g;

interface Build {
  checks: string[];
  switches: string[];
}

/**
 * What a build file says about tests, one setting a line, before and after. Checks that were only added are left out,
 * and so are files that are gone, whose tests are looked for by their content.
 */
export async function buildLines({ path, before = '', after = '' }: Edit, files: Files): Promise<[string[], string[]]> {
  const [old, now] = [await buildOf(path, before), await buildOf(path, after)];
  const deleted = [...files.deleted].map((each) => posix.basename(each));
  const kept = new Set(now.checks);
  const lost = old.checks.filter((check) => !kept.has(check) && !deleted.includes(check));
  return [[...old.switches, ...new Set(lost)], now.switches];
}

async function buildOf(path: string, text: string): Promise<Build> {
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
  return { checks, switches: path.includes('.gradle') ? gradleLines(code) : await viteLines(path, text) };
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

/** The lines that speak of checks, or stand in a block that does. */
function gradleLines(code: string): string[] {
  const blocks: string[] = [];
  return code.split(/\n|(?<=[{}])|(?=\})/).flatMap((piece) => {
    const line = piece.trim();
    const way = [...blocks, line];
    if (line.endsWith('{')) blocks.push(line);
    if (line === '}') blocks.pop();
    const matters = way.some((each) => GRADLE_CHECKS.test(each)) && !way.some((each) => GRADLE_HARMLESS.test(each));
    return matters && /\w/.test(line) ? way.join(' ').replace(VERSION, 'N') : [];
  });
}

/** Vitest's section of Vite's configuration and its aliases, or all of a file where that cannot be told. */
async function viteLines(path: string, text: string): Promise<string[]> {
  const parsed = await parse(path, text);
  if (!parsed?.sound) return plainLines(text);
  const sections = nodesOf(parsed.root).filter(
    ({ type, kids }) => type === 'pair' && /^(?:test|alias)$/.test(kids[0]?.token ?? ''),
  );
  const isSpeltOut = sections.every(({ kids }) => /^(?:record|list)$/.test(kids[1]?.type ?? ''));
  return isSpeltOut
    ? sections.map((section) =>
        nodesOf(section)
          .flatMap(({ token }) => token || [])
          .join(' '),
      )
    : plainLines(text);
}
