import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type OutputOptions, type Plugin, type RolldownOptions } from 'rolldown';

/** The licences of bundled packages ask to be passed on with their code. */
const notices: Plugin = {
  name: 'notices',
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
    const packages = new Set(modules.flatMap((id) => id.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
    const texts = [...packages].sort().map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
    });
    if (texts.length > 0) this.emitFile({ type: 'asset', fileName: 'NOTICES.txt', source: texts.join('\n\n---\n\n') });
  },
};

/** A module is never split, so `check` would load all of zod that any command uses. Its envelope gets a copy of its own. */
const OWN_COPY = '?envelope';
const envelopesZod: Plugin = {
  name: 'zod for the envelope',
  async resolveId(source, importer = '') {
    if (!importer.endsWith(OWN_COPY) && !(importer === resolve('gate/envelope.ts') && source.startsWith('zod'))) return;
    const found = await this.resolve(source, importer.replace(OWN_COPY, ''));
    return found && { id: found.id + OWN_COPY, moduleSideEffects: false };
  },
  load: (id) => (id.endsWith(OWN_COPY) ? readFileSync(id.replace(OWN_COPY, ''), 'utf8') : undefined),
};

const BUNDLE: RolldownOptions = {
  platform: 'node',
  // jsonc-parser's CommonJS entry hides its imports from bundlers.
  resolve: { mainFields: ['module', 'main'] },
  checks: { ineffectiveDynamicImport: false },
  plugins: [notices],
};

/**
 * Node takes longer to find a small chunk than to run it. So the commands that are run most get a few large ones:
 * each holds these files and all that they import, less what the chunks before it hold.
 */
const LAYERS = {
  start: ['src/cli/execute.ts', 'src/cli/program.ts'],
  check: ['src/cli/commands/check/check.ts'],
  inspect: ['gate/envelope.ts', 'gate/inspect.ts', 'gate/policy.ts'],
  gate: ['gate/judge.ts', 'gate/judgement.ts', 'gate/standing.ts', 'src/render/judgement.ts'],
  status: ['src/cli/commands/jobs/status.ts'],
  integrity: ['gate/integrity/judge.ts'],
  sandbox: ['base/sandbox/confine.ts'],
  job: ['src/cli/jobs.ts', 'src/workspace/workspace.ts', 'src/workspace/working-tree.ts'],
  plan: ['src/edit/plan.ts'],
  edit: ['src/edit/session.ts'],
};

const groups = Object.entries(LAYERS).map(([name, files]) => ({
  name,
  test: (id: string) => files.some((file) => id === resolve(file)),
}));

/** CommonJS, because Node starts it about 10 ms sooner than an ES module. */
const program = (input: string, dir: string, name: string, output: OutputOptions = {}): RolldownOptions => ({
  ...BUNDLE,
  input: { [name]: input },
  output: {
    dir,
    cleanDir: true,
    format: 'cjs',
    dynamicImportInCjs: false,
    charset: 'ascii',
    entryFileNames: '[name].cjs',
    chunkFileNames: 'chunks/[name]-[hash].cjs',
    minify: { compress: true, mangle: { toplevel: false, keepNames: true }, codegen: { removeWhitespace: true } },
    ...output,
  },
  plugins: [notices, envelopesZod, { name: 'executable', writeBundle: () => chmodSync(`${dir}/${name}.cjs`, 0o755) }],
});

const modules = (input: Record<string, string>, dir: string): RolldownOptions => ({
  ...BUNDLE,
  input,
  output: {
    dir,
    cleanDir: true,
    format: 'esm',
    chunkFileNames: 'chunks/[name]-[hash].js',
    minify: { compress: true, mangle: false },
  },
});

export default defineConfig([
  program('src/cli/main.ts', 'dist/bin', 'agy-gate', { codeSplitting: { groups } }),
  // The library's schemas are zod's, so callers need the same copy of it.
  { ...modules({ 'src/index': 'src/index.ts', 'gate/index': 'gate/index.ts' }, 'dist/lib'), external: [/^zod\b/] },
  // pi imports its extensions, and finds only those named .js or .ts.
  modules({ extension: 'src/hosts/pi/extension.ts' }, 'dist/pi'),
  program('simulator/main.ts', 'dist/simulator', 'agy'),
  program('benchmark/main.ts', 'dist/bench', 'main'),
]);
