import { type Ecosystem, textOf } from './project.ts';

export const rust: Ecosystem = {
  markers: ['Cargo.toml'],
  async propose(project) {
    const workspace = /^\s*\[workspace[\].]/m.test(await textOf(project, 'Cargo.toml')) ? ' --workspace' : '';
    // A verifier may write only git-ignored files.
    const target = (await project.ignores('target/debug')) ? '' : ' --target-dir "$(mktemp -d)"';
    return {
      toolchain: 'Rust',
      setup: [project.files.has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch'],
      verify: [`cargo test --offline${workspace}${target}`],
      notes: target ? ['Add /target to .gitignore, and the test command needs no --target-dir.'] : [],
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
