import { type Ecosystem, textOf } from './project.ts';

export const rust: Ecosystem = {
  markers: ['Cargo.toml'],
  async propose(project) {
    const workspace = /^\s*\[workspace[\].]/m.test(await textOf(project, 'Cargo.toml')) ? ' --workspace' : '';
    return {
      toolchain: 'Rust',
      setup: [project.files.has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch'],
      verify: [`cargo test --offline --no-fail-fast${workspace}`],
    };
  },
};

export const go: Ecosystem = {
  markers: ['go.mod', 'go.work'],
  propose: async ({ files }) => ({
    toolchain: 'Go',
    setup: files.has('vendor/modules.txt') ? [] : ['go mod download'],
    // `./...` stops at the edge of a module.
    verify: [files.has('go.work') ? "go test $(go list -m -f '{{.Path}}/...')" : 'go test ./...'],
  }),
};

export const cmake: Ecosystem = {
  markers: ['CMakeLists.txt'],
  async propose(project) {
    const lists = await textOf(project, 'CMakeLists.txt');
    const options = [
      ...lists.matchAll(/^\s*option\s*\(\s*(\w*(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)|\w+_TESTS?)\s/gim),
    ];
    const folder = [...project.files].some((path) => path.startsWith('build/')) ? 'cmake-build' : 'build';
    const all = await Promise.all(
      [...project.files].filter((path) => /(^|\/)CMakeLists\.txt$/.test(path)).map((path) => textOf(project, path)),
    );
    const hasTests = all.some((text) => /\b(enable_testing|add_test|include\s*\(\s*CTest)\b/i.test(text));
    return {
      toolchain: 'CMake',
      // Configuring is where a project downloads what it needs.
      setup: [`cmake -S . -B ${folder}${options.map(([, name]) => ` -D${name}=ON`).join('')}`],
      verify: [`cmake --build ${folder}`, ...(hasTests ? [`ctest --test-dir ${folder} --output-on-failure`] : [])],
      notes: hasTests ? [] : ['CMake names no tests, so only the build is checked.'],
    };
  },
};

const MAKEFILES = ['GNUmakefile', 'Makefile', 'makefile'];

export const make: Ecosystem = {
  markers: MAKEFILES,
  async propose(project) {
    const text = (await Promise.all(MAKEFILES.map((name) => textOf(project, name)))).join('\n');
    const target = ['test', 'check', 'tests'].find((name) =>
      new RegExp(`^([\\w./-]+ +)*${name}( +[\\w./-]+)* *:(?!=)`, 'm').test(text),
    );
    return {
      toolchain: 'make',
      setup: [],
      verify: [target ? `make ${target}` : 'make'],
      notes: target ? [] : ['The Makefile has no test or check target, so only the build is checked.'],
    };
  },
};
