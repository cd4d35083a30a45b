import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Files } from '../support/repo.ts';
import { completeness, count, messageOf, project, results, TOOLS } from './support.ts';

const BUILDS = {
  'pom.xml': readFileSync(new URL('fixtures/pom.xml', import.meta.url)),
  'settings.gradle': `rootProject.name = 'cart'`,
  'build.gradle': `plugins { id 'java' }
    repositories { maven { url = uri('${TOOLS}/maven'); metadataSources { mavenPom(); ignoreGradleMetadataRedirection() } } }
    dependencies {
      testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
      testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.11.4'
    }
    test { useJUnitPlatform() }`,
};
const QUICK_JVM = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';
const env = { GRADLE_USER_HOME: `${TOOLS}/gradle-home`, JAVA_TOOL_OPTIONS: QUICK_JVM };
const built = (files: Files, sandboxed = false) => project({ ...BUILDS, ...files }, { sandboxed, env });

const CART = 'src/test/java/shop/CartTest.java';
const OTHER = 'src/test/java/shop/OtherTest.java';
const source = (name: string, body: string) =>
  `package shop; import org.junit.jupiter.api.*;\nclass ${name} { ${body} }`;
const ONE = { [OTHER]: source('OtherTest', '@Test void one() {}') };
const MIXED = {
  ...ONE,
  [CART]: source(
    'CartTest',
    `@Test void rounds() { Assertions.assertEquals(1, 2); }
    @Test void crashes() { throw new IllegalStateException("empty"); }
    @Test @Disabled void later() {}
    @Nested class Inner { @Test void adds() {} }`,
  ),
};
const titles = (lines: string[]) => lines.map((line) => line.replace(/: .* > /, ': ').replace('()', '')).sort();

describe.each([
  {
    command: `mvn -B -o -Dmaven.repo.local=${TOOLS}/maven test`,
    counts: (all: number, failed: number) => `Tests run: ${all}, Failures: ${failed - 1}, Errors: 1, Skipped: 1`,
  },
  {
    command: 'gradle --offline --build-cache --configuration-cache test',
    counts: (all: number, failed: number) => `${all} tests completed, ${failed} failed, 1 skipped`,
  },
])('$command', ({ command, counts }) => {
  test('each test is reported as the runner counts it, in the sandbox', async () => {
    const run = await built(MIXED, true).observe(command);
    expect(titles(results(run)), run.output).toEqual([
      `${CART}: adds: passed`,
      `${CART}: crashes: error`,
      `${CART}: later: skipped`,
      `${CART}: rounds: assertion`,
      `${OTHER}: one: passed`,
    ]);
    expect(run.output).toContain(counts(results(run).length, count(run, 'failed')));
    const rounds = run.reports[0]?.tests.find(({ name }) => name.includes('rounds'))?.name ?? '';
    expect(messageOf(run, rounds)).toMatch(/expected: <1> but was: <2>\n\tat .*\(CartTest\.java:2\)$/);
    expect([completeness(run), run.onlyTestsFailed]).toEqual([[true], true]);
  });

  test('a second run is no replay, and a focus reads no report of the first', async () => {
    const { plain, observe, write } = built(ONE);
    await plain(command);
    expect(titles(results(await observe(command)))).toEqual([`${OTHER}: one: passed`]);
    write(MIXED);
    const run = await observe(command, { focus: { tests: [{ file: CART, name: 'any' }], wholeFiles: true } });
    expect(results(run).map((line) => line.split(':')[0])).toEqual(Array(4).fill(CART));
  });

  test('the exit and the output are the same', async () => {
    const clean = `rm -rf build target .gradle; ${command.replace(' --build-cache --configuration-cache', '')}`;
    // As it ends, Maven resets the colours on stderr, which may overtake its last lines on stdout.
    await built(MIXED).unchanged(clean, /^(Starting a Gradle Daemon|.*Finished at).*\n| in \d+m? ?\d*m?s$|.\[0m/gm);
  });

  test('an exit in a test leaves the report incomplete', async () => {
    const run = await built({ [CART]: source('CartTest', '@Test void exits() { System.exit(0); }') }).observe(command);
    expect([count(run, 'passed'), completeness(run)], run.output).toEqual([0, [false]]);
  });

  test('a file that does not compile is named', async () => {
    const run = await built({ [CART]: source('CartTest', 'Missing missing;') }).observe(command);
    expect([results(run), completeness(run)]).toEqual([[`${CART}: (file): load`], [false]]);
  });
});

test('a wrapper that make starts is read from its XML', async () => {
  const mvn = execSync('command -v mvn').toString().trim();
  const { observe } = built({
    ...ONE,
    mvnw: `${mvn} -q -o -Dmaven.repo.local=${TOOLS}/maven test`,
    Makefile: 'test:\n\tsh mvnw\n',
  });
  const run = await observe('make');
  expect([titles(results(run)), completeness(run)]).toEqual([[`${OTHER}: one: passed`], [true]]);
  expect((await observe('true')).reports).toEqual([]);
});
