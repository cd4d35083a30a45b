import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { reports, scene } from '../review/support.ts';
import { cliJson } from '../support/cli.ts';
import { writes } from '../support/job.ts';
import { finding } from '../support/review.ts';

const CHECK = '    #[test]\n    fn discounts() {\n        assert_eq!(super::discount(200, 20), 180);\n    }\n';
const lib = (sign: string, tests = '') => ({
  'src/lib.rs': `pub fn discount(price: i32, off: i32) -> i32 {\n    price ${sign} off\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn keeps() {\n        assert_eq!(super::discount(1, 0), 1);\n    }\n${tests}}\n`,
});
const CRATE = {
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\nCargo.lock\n',
};

test('a Rust test within its source is reproduced, binds the fix, and is applied with it', async () => {
  const found = finding({ file: 'src/lib.rs', quote: 'price + off', title: 'Adds the discount' });
  const { repo, agy, review, settings } = scene(
    [
      { when: 'Review the code below', ...reports([found], { files_reviewed: ['src/lib.rs'] }) },
      { when: 'Reproduce this', ...writes(lib('+', CHECK)) },
    ],
    { ...CRATE, ...lib('-') },
  );
  repo.write(lib('+'));
  const { findings } = await review(['--uncommitted', '--paths', 'src/', '--reproduce', '--verify', 'cargo test']);
  expect(findings).toMatchObject([{ reproduced: true, reproduction: { patch: expect.not.stringContaining('any()') } }]);

  const fix = async (files: Record<string, string>) => {
    agy.script({ turns: [writes(files)] });
    const command = parse(findings[0].reproduction.fix_command).slice(1) as string[];
    return cliJson([...command, '--repairs', '0', '--probe-time', '0'], settings());
  };
  expect(await fix(lib('+ 2 *'))).toMatchObject({ exit: 14, reasons: [{ code: 'holdout_failed' }] });
  expect((await fix(lib('-'))).reasons).toEqual([]);
  const { job } = await fix(lib('-', CHECK));
  expect((await cliJson(['apply', job], settings())).exit).toBe(0);
  expect(repo.read('src/lib.rs')).toBe(lib('-', CHECK)['src/lib.rs']);
});
