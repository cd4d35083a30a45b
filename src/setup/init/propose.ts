import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import type { Repository } from '../../../base/git/repository.ts';
import { go, rust } from './compiled.ts';
import { node } from './node.ts';
import type { Project, Proposal } from './project.ts';
import { python } from './python.ts';

const ECOSYSTEMS = [node, python, rust, go];
const MARKERS = new Set(ECOSYSTEMS.flatMap(({ markers }) => markers));
const NOT_THE_PRODUCT = /(^|\/)(\.|(docs?|examples?|tests?|testdata|fixtures|vendor|third_party|node_modules)\/)/;
const DEEPEST_FOLDER = 2;

/** Commands for the projects in the repository's root or, if it has none, in the folders just below. */
export async function proposeCommands(repository: Repository): Promise<Proposal[]> {
  const paths = await repository.git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const proposals = projectFolders(repository.root, paths).flatMap((prefix) => {
    const project = projectAt(repository, prefix, paths);
    return ECOSYSTEMS.filter(({ markers }) => markers.some((name) => project.files.has(name))).map(async (ecosystem) =>
      within(prefix, await ecosystem.propose(project)),
    );
  });
  return Promise.all(proposals);
}

/** The outermost folders that hold a manifest, each as a prefix of paths. */
function projectFolders(root: string, paths: string[]): string[] {
  const prefixes = paths.flatMap((path) => {
    const segments = path.split('/');
    const name = segments.pop() ?? '';
    const counts = MARKERS.has(name) && segments.length <= DEEPEST_FOLDER && !NOT_THE_PRODUCT.test(path);
    return counts && existsSync(join(root, path)) ? path.slice(0, -name.length) : [];
  });
  const unique = [...new Set(prefixes)].sort();
  return unique.filter((prefix) => !unique.some((outer) => outer !== prefix && prefix.startsWith(outer)));
}

function projectAt({ root, git }: Repository, prefix: string, paths: string[]): Project {
  return {
    folder: join(root, prefix),
    files: new Set(paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length))),
    ignores: async (path) =>
      (await git.run(['check-ignore', '--quiet', '--', `./${prefix}${path}`], { answers: [1, 128] })).exitCode === 0,
  };
}

function within(prefix: string, proposal: Proposal): Proposal {
  if (prefix === '') return proposal;
  const there = (command: string): string => `cd ${quote([`./${prefix.slice(0, -1)}`])} && ${command}`;
  const { toolchain, setup, verify, notes } = proposal;
  return { toolchain: `${toolchain} in ${prefix}`, setup: setup.map(there), verify: verify.map(there), notes };
}
