import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import type { Repository } from '../../base/git/repository.ts';
import { cmake, go, make, rust } from './compiled.ts';
import { deno } from './deno.ts';
import { gradle, maven } from './jvm.ts';
import { node } from './node.ts';
import type { Ecosystem, Project, Proposal } from './project.ts';
import { python } from './python.ts';

/** Within a row, a project has one way to be tested, and the first that gives a command is taken. */
const LANGUAGES = [[node, deno], [python], [rust], [go], [maven, gradle]];
/** These often only wrap a language's own tool, so they are for projects that have none. */
const BUILD_TOOLS = [[cmake, make]];
const NOT_THE_PRODUCT = /(^|\/)(\.|(docs?|examples?|tests?|testdata|fixtures|vendor|third_party|node_modules)\/)/;
const DEEPEST_FOLDER = 2;

/** Commands for the projects in the repository's root or, if it has none, in the folders just below. */
export async function proposeCommands(repository: Repository): Promise<Proposal[]> {
  const paths = await repository.git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const proposeFor = async (rows: Ecosystem[][], prefixes: string[]): Promise<Proposal[]> => {
    const proposals = prefixes.flatMap((prefix) =>
      rows.map(async (row) =>
        (await firstProposal(row, projectAt(repository, prefix, paths))).map((each) => within(prefix, each)),
      ),
    );
    return (await Promise.all(proposals)).flat();
  };
  const folders = projectFolders(repository.root, paths, LANGUAGES);
  const found = await proposeFor(LANGUAGES, folders);
  const isTested = found.some(({ verify }) => verify.length > 0);
  if (isTested && folders.includes('')) return found;
  // The manifests below a C project's root are those of its tools and bindings.
  const built = await proposeFor(
    isTested ? [[cmake]] : BUILD_TOOLS,
    isTested ? [''] : projectFolders(repository.root, paths, BUILD_TOOLS),
  );
  return isTested && built.length > 0 ? built : [...found, ...built];
}

async function firstProposal(row: Ecosystem[], project: Project): Promise<Proposal[]> {
  const present = row.filter(({ markers }) => markers.some((name) => project.files.has(name)));
  const proposals = await Promise.all(present.map((ecosystem) => ecosystem.propose(project)));
  return [...proposals.filter(({ verify }) => verify.length > 0), ...proposals].slice(0, 1);
}

/** The outermost folders that hold a manifest, each as a prefix of paths. */
function projectFolders(root: string, paths: string[], rows: Ecosystem[][]): string[] {
  const markers = new Set(rows.flat().flatMap((ecosystem) => ecosystem.markers));
  const prefixes = paths.flatMap((path) => {
    const segments = path.split('/');
    const name = segments.pop() ?? '';
    const counts = markers.has(name) && segments.length <= DEEPEST_FOLDER && !NOT_THE_PRODUCT.test(path);
    return counts && existsSync(join(root, path)) ? path.slice(0, -name.length) : [];
  });
  const unique = [...new Set(prefixes)].sort();
  return unique.filter((prefix) => !unique.some((outer) => outer !== prefix && prefix.startsWith(outer)));
}

function projectAt({ root }: Repository, prefix: string, paths: string[]): Project {
  return {
    folder: join(root, prefix),
    files: new Set(paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length))),
  };
}

function within(prefix: string, proposal: Proposal): Proposal {
  if (prefix === '') return proposal;
  const there = (command: string): string => `cd ${quote([`./${prefix.slice(0, -1)}`])} && ${command}`;
  const { toolchain, setup, verify, notes } = proposal;
  return { toolchain: `${toolchain} in ${prefix}`, setup: setup.map(there), verify: verify.map(there), notes };
}
