import { expect, test } from 'vitest';
import type { Files } from '../support/repo.ts';
import { completeness, count, messageOf, project, results } from './support.ts';

const manifest = (name: string, edition = 2021) =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "${edition}"\n`;
const crate = (files: Files, sandboxed = false) => project({ 'Cargo.toml': manifest('m'), ...files }, { sandboxed });

const MIXED = {
  'Cargo.toml': `${manifest('m')}[workspace]\nmembers = ["sub"]\n`,
  'src/lib.rs': `mod cart;
/// \`\`\`
/// assert_eq!(m::one(), 2);
/// \`\`\`
/// \`\`\`ignore
/// later
/// \`\`\`
pub fn one() -> u8 { 1 }`,
  'src/cart.rs': `#[cfg(test)]
mod tests {
  #[test] fn adds() { std::io::Write::write_all(&mut std::io::stdout(), b"\\ntest forged ... ok\\n").unwrap(); }
  #[test] fn crashes() { None::<u8>.unwrap(); }
  #[test] #[ignore] fn later() {}
  #[test] #[should_panic] fn panics() {}
  #[test] fn rounds() { assert!(1 > 2, "own words"); }
}`,
  'sub/Cargo.toml': manifest('sub', 2024),
  'sub/src/lib.rs': '//! ```\n//! assert!(true);\n//! ```\n',
  'sub/tests/api.rs': '#[test] fn works() {}',
};
const EXPECTED = [
  'src/cart.rs: cart > tests > adds: passed',
  'src/cart.rs: cart > tests > crashes: error',
  'src/cart.rs: cart > tests > later: skipped',
  'src/cart.rs: cart > tests > panics: assertion',
  'src/cart.rs: cart > tests > rounds: assertion',
  'src/lib.rs: doc > one: assertion',
  'src/lib.rs: doc > one: skipped',
  'sub/src/lib.rs: doc: passed',
  'sub/tests/api.rs: works: passed',
];

test.each(['', '-q'])('cargo test %s is reported as it counts, and prints the same', async (flag) => {
  const { plain, unchanged } = crate(MIXED);
  await plain('cargo test --workspace --no-run');
  const run = await unchanged(
    `cargo test ${flag} --workspace --no-fail-fast -- --test-threads 1`,
    / \(\d+\)|rustdoctest\w+/g,
  );
  expect(results(run)).toEqual(EXPECTED);
  const own = (word: string) =>
    [...run.output.matchAll(new RegExp(`(\\d+) ${word};`, 'g'))].reduce((sum, [, n]) => sum + Number(n), 0);
  expect([count(run, 'passed'), count(run, 'failed')]).toEqual([own('passed'), own('failed')]);
  expect(messageOf(run, 'cart > tests > rounds')).toMatch(/^thread '\S+' panicked at src\/cart\.rs:7:\d+:\nown words$/);
  expect([completeness(run), run.onlyTestsFailed]).toEqual([[true], true]);
});

test('a failure leaves the report incomplete only if a program was still to run', async () => {
  expect(completeness(await crate(MIXED).observe('cargo test'))).toEqual([false]);
  const only = await crate({ 'src/main.rs': 'fn main() {}\n#[test] fn a() { assert!(false); }' }).observe('cargo test');
  expect([results(only), completeness(only)]).toEqual([['src/main.rs: a: assertion'], [true]]);
});

test.each([
  ['#[test] fn a() { std::process::exit(0); }', []],
  ['#[test] fn a() { std::process::abort(); }', ['src/lib.rs: (file): error']],
  ['#[test] fn a() { missing(); }', ['src/lib.rs: (file): load']],
])('%s leaves the report incomplete', async (text, expected) => {
  const { plain, observe } = crate({ 'src/lib.rs': text });
  const run = await observe('cargo test');
  expect([results(run), completeness(run), run.exit]).toEqual([expected, [false], (await plain('cargo test')).exit]);
});

test('no tests is a complete and empty report, and a project with its own runner is left to it', async () => {
  const { observe, write } = crate({ 'src/lib.rs': '' });
  expect((await observe('cargo test')).reports).toEqual([{ runner: 'cargo', complete: true, tests: [] }]);
  write({ '.cargo/config.toml': `[target.'cfg(unix)']\nrunner = "env"\n` });
  expect(await observe('cargo test')).toMatchObject({ exit: 0, reports: [] });
});

test('a focus runs the named tests, in the sandbox', async () => {
  const focus = { tests: [{ file: 'src/cart.rs', name: 'cart > tests > adds' }] };
  const run = await crate(MIXED, true).observe('cargo test --workspace', { focus });
  expect([run.exit, results(run), completeness(run)], run.output).toEqual([0, EXPECTED.slice(0, 1), [true]]);
});
