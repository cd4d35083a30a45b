import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Git } from '../../../base/git/git.ts';
import { diffTrees } from '../../../base/git/objects.ts';
import { readRequirements, satisfies } from '../../../gate/dependencies/ecosystems/python-requirements.ts';
import { inspectDependencies } from '../../../gate/dependencies/index.ts';
import { createRepo, type Files } from '../../support/repo.ts';

/** The changes as `name from>to`, the codes of the holds, and the faults' messages. */
async function compare(before: Files, after: Files, allowed: string[] = []) {
  const repo = createRepo(before);
  const [git, base, tree] = [new Git(repo.root), repo.base, repo.commit(after)];
  const found = await inspectDependencies({ git, base, tree, changes: await diffTrees(git, base, tree), allowed });
  return [
    ...found.dependencies.map(({ name, from, to }) => `${name} ${from}>${to}`),
    ...found.holds.map(({ code }) => code),
    ...found.faults.map(({ message }) => /: it (.*)\. Update/.exec(message)?.[1]),
  ];
}

const json = JSON.stringify;
const pkg = (dependencies: object, rest = {}) => ({ 'package.json': json({ dependencies, ...rest }) });
const pom = (body: string) => ({
  'pom.xml': `<project><groupId>g</groupId><artifactId>app</artifactId>${body}</project>`,
});
type Versions = Record<string, string>;
const each = (versions: Versions, line: (name: string, version: string) => string) =>
  Object.entries(versions)
    .map(([name, version]) => line(name, version))
    .join('\n');
const mapped = (versions: Versions, entry: (name: string, version: string) => [string, unknown]) =>
  Object.fromEntries(Object.entries(versions).map(([name, version]) => entry(name, version)));

const MANIFESTS: Record<string, (versions: Versions) => Files> = {
  npm: pkg,
  deno: (v) => ({
    'deno.jsonc': `// Imports\n${json({ imports: { '@/': './src/', ...mapped(v, (n, x) => [`my-${n}`, `npm:${n}@${x}/sub`]) } })}`,
  }),
  pip: (v) => ({
    'requirements-dev.txt': `\ufeff${each(v, (n, x) => `${n.toUpperCase()}[extra]==${x} ; os_name != "a" # why\r`)}`,
  }),
  pyproject: (v) => ({ 'pyproject.toml': `[project]\ndependencies = [${each(v, (n, x) => `"${n} == ${x}",`)}]` }),
  poetry: (v) => ({
    'pyproject.toml': `[tool.poetry.dependencies]\npython = "3"\n${each(v, (n, x) => `${n} = "${x}"`)}`,
  }),
  'setup.py': (v) => ({
    'setup.py': `setup(extras_require={"test": [${each(v, (n, x) => `"${n}[x]==${x}", # it's`)}\n]})`,
  }),
  'setup.cfg': (v) => ({
    'setup.cfg': `[options]\ninstall_requires =\n${each(v, (n, x) => `  ${n}==${x}`)}\nzip_safe = no`,
  }),
  cargo: (v) => ({
    'Cargo.toml': `[target.x.dependencies]\n${each(v, (n, x) => `my-${n} = { package = "${n}", version = "${x}" }`)}`,
  }),
  go: (v) => ({ 'go.mod': `module m\nrequire (\n${each(v, (n, x) => `\t${n} ${x}`)}\n)\n` }),
};

test.each(Object.entries(MANIFESTS))('%s: changes are listed, and only an addition is held', async (_, files) => {
  const [before, after] = [
    files({ up: '1.0.0', gone: '1.0.0', same: '1.0.0' }),
    files({ up: '2.0.0', same: '1.0.0', new: '3.0.0' }),
  ];
  const listed = ['gone 1.0.0>null', 'new null>3.0.0', 'up 1.0.0>2.0.0'];
  expect(await compare(before, after)).toEqual([...listed, 'new_dependency']);
  expect(await compare(before, after, ['n*'])).toEqual(listed);
});

test('Maven and Gradle versions are followed through properties and catalogs', async () => {
  const uses = `<dependencies><dependency><groupId>a</groupId><artifactId>b</artifactId><version>\${v}</version></dependency></dependencies>`;
  const files = (v: string, more: string) => ({
    ...pom(`<properties><v>${v}</v></properties>`),
    'core/pom.xml': pom(uses)['pom.xml'],
    'build.gradle': `dependencies { implementation "c:d:$cVersion"\n${more} }`,
    'gradle.properties': `cVersion=${v}`,
    'gradle/libs.versions.toml': `[versions]\ne = "${v}"\n[libraries]\nf = { module = "e:f", version.ref = "e" }`,
  });
  expect(await compare(files('1.0', ''), files('1.10', "api group: 'x', name: 'y', version: '3'"))).toEqual([
    ...['a:b', 'c:d', 'e:f'].map((name) => `${name} 1.0>1.10`),
    'x:y null>3',
    'new_dependency',
  ]);
});

const HOST = 'https://packages.invalid';
const LOCKS: Record<string, [manifest: string, lock: (versions: Versions, host?: string) => Files]> = {
  npm: [
    'npm',
    (v, host = HOST) => ({
      'package-lock.json': json({
        packages: {
          '': { dependencies: v },
          ...mapped(v, (n, version) => [`node_modules/${n}`, { version, resolved: `${host}/${n}/-/${n}.tgz` }]),
        },
      }),
    }),
  ],
  pnpm: [
    'npm',
    (v, host = HOST) => ({
      'pnpm-lock.yaml': json({
        importers: { '.': { dependencies: v } },
        packages: mapped(v, (n, x) => [`${n}@${x}`, { resolution: { tarball: `${host}/${n}/-/${n}.tgz` } }]),
      }),
    }),
  ],
  yarn: [
    'npm',
    (v, host = HOST) => ({
      'yarn.lock': `# v1\n\n${each(v, (n, x) => `"${n}@^${x}":\n  version "${x}"\n  resolved "${host}/${n}/-/${n}.tgz#1"\n`)}`,
    }),
  ],
  bun: [
    'npm',
    (v, host = HOST) => ({
      'bun.lock': json({
        workspaces: { '': { dependencies: v } },
        packages: mapped(v, (n, x) => [n, [`${n}@${x}`, `${host}/${n}/-/${n}.tgz`, {}]]),
      }),
    }),
  ],
  uv: [
    'pyproject',
    (v, host = HOST) => ({
      'uv.lock': each(v, (n, x) => `[[package]]\nname = "${n}"\nversion = "${x}"\nsource = { registry = "${host}" }`),
    }),
  ],
  cargo: [
    'cargo',
    (v, host = HOST) => ({
      'Cargo.lock': each(v, (n, x) => `[[package]]\nname = "${n}"\nversion = "${x}"\nsource = "registry+${host}"`),
    }),
  ],
};

describe.each(Object.entries(LOCKS))('the lock file of %s', (_, [kind, lock]) => {
  const both = (versions: Versions) => ({ ...MANIFESTS[kind](versions), ...lock(versions) });

  test('must follow its manifest', async () => {
    expect(await compare(both({ a: '1.0.0' }), both({ a: '2.0.0' }))).toEqual(['a 1.0.0>2.0.0']);
    expect(await compare(both({ a: '1.0.0' }), MANIFESTS[kind]({ a: '2.0.0' }))).toEqual([
      'a 1.0.0>2.0.0',
      'lacks a 2.0.0',
    ]);
  });

  test('may not take an old package from a new registry', async () => {
    expect(await compare(both({ a: '1.0.0' }), lock({ a: '1.0.0' }, 'https://other.invalid'))).toEqual([
      'new_dependency_source',
    ]);
  });
});

const npmLock = LOCKS.npm[1];
const GIT = 'https://git.invalid/a';

test.each<[string, Files, Files, string[]]>([
  ['a move to devDependencies', pkg({ a: '1' }), pkg({}, { devDependencies: { a: '1' } }), []],
  ['a path inside', pkg({}), pkg({ a: 'file:lib/a', b: 'workspace:*' }), []],
  ['a path outside', pkg({ a: '1' }), pkg({ a: 'file:../a' }), ['a 1>file:../a', 'new_dependency_source']],
  ['an alias', pkg({ a: '1' }), pkg({ a: 'npm:b@1' }), ['a 1>npm:b@1', 'new_dependency_source']],
  ['another commit of a known source', pkg({ a: `${GIT}#1` }), pkg({ a: `${GIT}#2` }), [`a ${GIT}#1>${GIT}#2`]],
  [
    'an override from git',
    pkg({}),
    pkg({}, { overrides: { x: { a: GIT } } }),
    [`a null>${GIT}`, 'new_dependency_source'],
  ],
  [
    'a member of the workspace',
    pkg({}, { workspaces: ['p/*'] }),
    { ...pkg({ a: '^1' }, { workspaces: ['p/*'] }), 'p/a/package.json': '{"name":"a","version":"1.0.0"}' },
    [],
  ],
  [
    'a namesake outside the workspace',
    pkg({}),
    { ...pkg({ a: '1' }), 'p/package.json': '{"name":"a"}' },
    ['a null>1', 'new_dependency'],
  ],
  ['a sample', pkg({}), { 'test/fixtures/package.json': json({ dependencies: { a: '1' } }) }, []],
  [
    'a sample in use',
    pkg({}),
    { ...pkg({ x: 'file:fixtures' }), 'fixtures/package.json': json({ dependencies: { a: '1' } }) },
    ['a null>1', 'new_dependency'],
  ],
  [
    'a vendored package that the base installs',
    { ...pkg({ x: 'file:vendor/x' }), 'vendor/x/package.json': '{}' },
    { 'vendor/x/package.json': json({ dependencies: { a: '1' } }) },
    ['a null>1', 'new_dependency'],
  ],
  ['a binary lock file', { 'bun.lockb': '\0a' }, { 'bun.lockb': '\0b' }, ['dependencies_unreadable']],
  ['a registry', pkg({}), { '.npmrc': `@a:registry=${HOST}` }, ['new_dependency_source']],
  [
    'an index',
    { 'requirements.txt': '' },
    { 'requirements.txt': `--extra-index-url ${HOST}` },
    ['new_dependency_source'],
  ],
  [
    'a repository',
    pom(''),
    pom(`<repositories><repository><url>${HOST}</url></repository></repositories>`),
    ['new_dependency_source'],
  ],
  [
    'a Gradle repository',
    { 'build.gradle': '' },
    { 'build.gradle': `maven { url = uri("${HOST}") }` },
    ['new_dependency_source'],
  ],
  ['a replaced module', { 'go.mod': '' }, { 'go.mod': 'replace a => b v1' }, ['a null>v1', 'new_dependency_source']],
  ['an indirect module', { 'go.mod': '' }, { 'go.mod': 'require x/a v1 // indirect' }, []],
  [
    'an imported one',
    { 'go.mod': '' },
    { 'go.mod': 'require x/a v1 // indirect', 'm.go': 'import "x/a/b"' },
    ['x/a null>v1', 'new_dependency'],
  ],
  ['a broken manifest', pkg({}), { 'package.json': '{' }, ['dependencies_unreadable']],
  [
    'an upgrade in the lock alone',
    { ...pkg({ a: '^1' }), ...npmLock({ a: '1.0.0' }) },
    npmLock({ a: '1.1.0' }),
    ['a 1.0.0>1.1.0'],
  ],
  [
    'a removal that the lock missed',
    { ...pkg({ a: '1' }), ...npmLock({ a: '1.0.0' }) },
    pkg({}),
    ['a 1>null', 'still asks for a'],
  ],
  ['a lock that disagreed before', { ...pkg({ a: '1' }), ...npmLock({}) }, pkg({ a: '1' }, { name: 'x' }), []],
  [
    "another package's tarball",
    npmLock({ a: '1.0.0' }),
    { 'package-lock.json': String(npmLock({ a: '1.0.0' })['package-lock.json']).replace('/a/-/', '/b/-/') },
    ['new_dependency_source'],
  ],
])('%s', async (_, before, after, expected) => {
  expect(await compare(before, after)).toEqual(expected);
});

test('a registry is allowed by its address, for all that comes from it', async () => {
  const [before, after] = [
    npmLock({ a: '1.0.0', b: '1.0.0' }),
    npmLock({ a: '1.0.0', b: '1.0.0' }, 'https://other.invalid'),
  ];
  expect([await compare(before, after), await compare(before, after, ['*//other.*'])]).toEqual([
    ['new_dependency_source'],
    [],
  ]);
});

test("another package manager's lock file need not follow too", async () => {
  const files = (a: string) => ({ ...pkg({ a }), ...npmLock({ a }) });
  expect(await compare({ ...files('1.0.0'), ...LOCKS.yarn[1]({ a: '1.0.0' }) }, files('2.0.0'))).toEqual([
    'a 1.0.0>2.0.0',
  ]);
});

test("Deno's lock file shows what the code imports, apart from what its packages bring along", async () => {
  const lock = (specifiers: Versions, rest = {}) => ({ 'deno.lock': json({ version: '5', specifiers, ...rest }) });
  const web = (version: string) => ({ remote: { [`https://example.com/x/oak@${version}/mod.ts`]: 'sum' } });
  const before = lock({ 'jsr:@std/fs@1': '1.0.0' }, web('v1'));
  const jsr = { '@std/fs@1.1.0': { dependencies: ['jsr:@std/path'] } };
  expect(
    await compare(before, lock({ 'jsr:@std/fs@1': '1.1.0', 'jsr:@std/path@1': '1.0.0' }, { jsr, ...web('v2') })),
  ).toEqual(['example.com/x/oak v1>v2', 'jsr:@std/fs 1.0.0>1.1.0']);
  expect(await compare(before, lock({ 'jsr:@std/fs@1': '1.0.0', 'npm:@std/fs@1': '1.0.0' }, web('v1')))).toEqual([
    '@std/fs null>1',
    'new_dependency',
  ]);
});

test('a file of a package manager that is not read is held, unless it is a sample or any package is allowed', async () => {
  const change = (path: string, allowed?: string[]) => compare({ [path]: '' }, { [path]: "gem 'rack'" }, allowed);
  expect(await change('Gemfile', ['rack'])).toEqual(['dependencies_unreadable']);
  expect([await change('Gemfile', ['*']), await change('test/fixtures/Gemfile')]).toEqual([[], []]);
});

test('a glob passes over the slashes of a name', async () => {
  expect(await compare(pkg({}), pkg({ '@types/a': '1' }), ['*'])).toEqual(['@types/a null>1']);
});

test('any text is some list of requirements, and a release satisfies its own pin and no bound above it', () => {
  const release = fc.array(fc.nat(30), { minLength: 1, maxLength: 4 }).map((parts) => parts.join('.'));
  const property = fc.property(fc.string(), release, (noise, version) => {
    const last = readRequirements(`${noise}\n\na==${version}`).requires.at(-1);
    expect(last).toMatchObject({ name: 'a', version });
    expect([`${version}.0`, `>=${version}`, `>${version}`].map((wanted) => satisfies(version, wanted))).toEqual([
      true,
      true,
      false,
    ]);
  });
  fc.assert(property, { seed: 1 });
});
