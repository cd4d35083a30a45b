import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { defineConfig, type Plugin, type RolldownOptions } from 'rolldown';
import { bytecodeFile } from './src/cli/bytecode.ts';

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

/** Leaves each file's bytecode beside it, for src/cli/main.ts. */
const precompile: Plugin = {
  name: 'precompile',
  writeBundle({ dir }, bundle) {
    for (const { fileName, code } of Object.values(bundle).filter((file) => file.type === 'chunk')) {
      const filename = `${dir}/${fileName}`;
      setFlagsFromString('--no-lazy');
      const script = new Script(Module.wrap(code), { filename });
      setFlagsFromString('--lazy');
      writeFileSync(bytecodeFile(filename), script.createCachedData());
    }
  },
};

/** CommonJS, because Node starts it about 10 ms sooner than an ES module. */
const program = (input: string, dir: string, name: string, ...plugins: Plugin[]): RolldownOptions => ({
  input: { [name]: input },
  platform: 'node',
  // jsonc-parser's CommonJS entry hides its imports from bundlers.
  resolve: { mainFields: ['module', 'main'] },
  external: [/^@vscode\/tree-sitter-wasm/],
  output: {
    dir,
    cleanDir: true,
    format: 'cjs',
    // A precompiled script cannot call `import()`.
    dynamicImportInCjs: false,
    entryFileNames: '[name].cjs',
    chunkFileNames: 'chunks/[name]-[hash].cjs',
    minify: { compress: true, mangle: false, codegen: { removeWhitespace: true } },
  },
  plugins: [notices, { name: 'executable', writeBundle: () => chmodSync(`${dir}/${name}.cjs`, 0o755) }, ...plugins],
});

/** pi imports its extensions, and finds only those named .js or .ts. */
const piExtension: RolldownOptions = {
  ...program('src/hosts/pi/extension.ts', 'dist/pi', 'extension'),
  output: { dir: 'dist/pi', cleanDir: true, format: 'esm', chunkFileNames: 'chunks/[name]-[hash].js', minify: true },
  checks: { ineffectiveDynamicImport: false },
  plugins: [notices],
};

export default defineConfig([
  program('src/cli/main.ts', 'dist/bin', 'agy-gate'),
  program('src/cli/entries/all.ts', 'dist/bin/all', 'main', precompile),
  program('src/cli/entries/check.ts', 'dist/bin/check', 'main', precompile),
  piExtension,
  program('simulator/main.ts', 'dist/simulator', 'agy'),
  program('benchmark/main.ts', 'dist/bench', 'main'),
]);
