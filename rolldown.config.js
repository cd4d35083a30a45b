import { chmodSync, existsSync } from 'node:fs';
import { defineConfig } from 'rolldown';

/** CommonJS, because Node starts it about 10 ms sooner than an ES module. */
const program = (input, dir, name) => ({
  input: { [name]: input },
  platform: 'node',
  // jsonc-parser's CommonJS entry hides its imports from bundlers.
  resolve: { mainFields: ['module', 'main'] },
  external: [/^@vscode\/tree-sitter-wasm/],
  output: {
    dir,
    cleanDir: true,
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: 'chunks/[name]-[hash].cjs',
    minify: { compress: true, mangle: false, codegen: { removeWhitespace: true } },
    comments: { legal: true },
  },
  plugins: [{ name: 'executable', writeBundle: () => chmodSync(`${dir}/${name}.cjs`, 0o755) }],
});

/** pi imports its extensions, and finds only those named .js or .ts. */
const piExtension = {
  ...program('src/hosts/pi/extension.ts', 'dist/pi', 'extension'),
  output: { dir: 'dist/pi', cleanDir: true, format: 'esm', chunkFileNames: 'chunks/[name]-[hash].js', minify: true },
  checks: { ineffectiveDynamicImport: false },
  plugins: [],
};

export default defineConfig(
  [
    program('src/cli/main.ts', 'dist/bin', 'agy-gate'),
    piExtension,
    program('simulator/main.ts', 'dist/simulator', 'agy'),
    program('benchmark/main.ts', 'dist/bench', 'main'),
  ].filter(({ input }) => existsSync(Object.values(input)[0])),
);
