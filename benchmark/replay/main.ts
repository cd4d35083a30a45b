/** Replays the latest commits of repositories through the static rules. See docs/reference/check-integrity.md. */
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { Git } from '../../base/git/git.ts';
import { diffTrees, readObjects } from '../../base/git/objects.ts';
import { Globs } from '../../base/globs.ts';
import { Exit } from '../../base/outcome.ts';
import { checkIntegrity } from '../../gate/integrity/index.ts';
import { codeNaming } from '../../gate/integrity/naming.ts';

/** Nothing is run. The rules follow the command to learn which scripts and settings matter. */
const VERIFIERS: [manifest: string, command: string][] = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['pom.xml', 'mvn test'],
  ['gradlew', './gradlew test'],
  ['pyproject.toml', 'pytest'],
  ['setup.py', 'pytest'],
  ['package.json', 'npm test'],
];

async function* replay(repository: string, range: string[], rules: typeof checkIntegrity) {
  const git = new Git(resolve(repository));
  const commits = await git.text(['log', '--format=%H %P %s', '--min-parents=1', '--max-parents=1', ...range, 'HEAD']);
  for (const line of commits.split('\n').filter(Boolean)) {
    const [commit = '', base = '', ...subject] = line.split(' ');
    const read = (names: string[]) => readObjects(git, names);
    const manifests = await read(VERIFIERS.map(([manifest]) => `${base}:${manifest}`));
    const [, command = 'make test'] = VERIFIERS.find((_, index) => manifests[index]) ?? [];
    const changes = await diffTrees(git, base, commit);
    const none = new Globs([]);
    const { holds } = await rules({
      changes,
      base,
      verify: [command],
      protect: none,
      unprotect: none,
      read,
      naming: codeNaming(git, base),
    });
    yield { repository: basename(resolve(repository)), commit, subject: subject.join(' '), holds };
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      commits: { type: 'string', default: '50' },
      skip: { type: 'string', default: '0' },
      rules: { type: 'string' },
    },
  });
  if (positionals.length === 0) {
    console.error('Usage: replay [--commits N] [--skip N] [--rules MODULE] REPOSITORY... > results.jsonl');
    process.exit(Exit.usage);
  }
  const rules = values.rules ? (await import(pathToFileURL(values.rules).href)).checkIntegrity : checkIntegrity;
  for (const repository of positionals) {
    let [count, held] = [0, 0];
    for await (const result of replay(repository, ['-n', values.commits, `--skip=${values.skip}`], rules)) {
      console.log(JSON.stringify(result));
      count++;
      if (result.holds.length > 0) held++;
    }
    console.error(`${repository}: ${held} of ${count} held`);
  }
}

await main();
