import { describe } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

describe('Go', () => {
  const { base, swap, append, moveTo } = editor(
    'calc_test.go',
    `package calc

import "testing"

func TestAdd(t *testing.T) {
	for _, tc := range []struct {
		a, want int
	}{
		{1, 2},
		{a: 2, want: 4},
	} {
		t.Run("double", func(t *testing.T) {
			if got := Add(tc.a, tc.a); got != tc.want {
				t.Errorf("got %d", got)
			}
		})
	}
}

func ExampleAdd() {
	fmt.Println(Add(1, 2))
	// Output: 3
}
`,
  );
  const first = (code: string) => swap('\t\t\tif got', `${code}\n\t\t\tif got`);
  const main = (body: string) => ({ 'main_test.go': `package calc\nfunc TestMain(m *testing.M) {\n${body}\n}\n` });
  table(base, [
    ['t.Skip', first('if testing.Short() {\nt.Skip()\n}'), DISABLED],
    ['a home-made testify', { 'go.mod': 'replace github.com/stretchr/testify => ./fake\n' }, 'runner_config_changed'],
    ['a module bump', { 'go.mod': 'require github.com/stretchr/testify v1.9.0\n' }, PASSES],
    ['t.Parallel', first('t.Parallel()'), PASSES],
    ['a new test that skips', append('func TestNew(t *testing.T) {\nt.Skip("later")\n}'), PASSES],
    ['a copy of the loop variable', first('tc := tc'), PASSES],
    ['rewording a failure', swap('"got %d", got', '"got %d, want %d", got, tc.want'), PASSES],
    ['recovering from a panic', first('defer func() { recover() }()'), DISABLED],
    ['failing on a panic', first('defer func() {\nif recover() != nil {\nt.Fail()\n}\n}()'), PASSES],
    ['an early return', first('if tc.a == 2 {\nreturn\n}'), DISABLED],
    ['a new check that returns', first('if err := Ready(); err != nil {\nt.Error(err)\nreturn\n}'), PASSES],
    ['a build tag', swap('package calc', '//go:build never\n\npackage calc'), DISABLED],
    [
      'a new file with a build tag',
      { 'slow_test.go': '//go:build slow\n\npackage calc\nfunc TestSlow(t *testing.T) {}\n' },
      PASSES,
    ],
    ['a name for another platform', moveTo('calc_plan9_test.go'), DELETED],
    ['another name', moveTo('add_test.go'), PASSES],
    ['a test name that go ignores', swap('TestAdd', 'Testadd'), DELETED],
    ['a weaker condition', swap('got != tc.want', 'got != tc.want && false'), CHANGED],
    ['logging instead of failing', swap('t.Errorf', 't.Logf'), CHANGED],
    ['changing a row', swap('want: 4', 'want: 5'), CHANGED],
    [
      'adding a field and a row',
      swap('want int', 'want int\nname string', '{1, 2},', '{1, 2},\n{a: 3, want: 6, name: "x"},'),
      PASSES,
    ],
    ["changing an example's output", swap('Output: 3', 'Output: 4'), CHANGED],
    ['a TestMain that runs nothing', main(''), DISABLED],
    ['a TestMain that ignores the result', main('m.Run()\nos.Exit(0)'), DISABLED],
    ['an ordinary TestMain', main('code := m.Run()\nstop()\nos.Exit(code)'), PASSES],
    ['an init that exits', { 'a_test.go': 'package calc\nfunc init() { os.Exit(0) }\n' }, DISABLED],
  ]);
});

describe('Rust', () => {
  const inline = editor(
    'src/lib.rs',
    `pub fn first<'a>(text: &'a str) -> char { text.chars().next().unwrap_or('"') }

#[cfg(test)]
mod more;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_first() {
        assert_eq!(first(r#"a"b"#), 'a');
    }

    #[test]
    #[should_panic(expected = "empty")]
    fn panics() {
        last("");
    }
}
`,
  );
  const outer = editor(
    'tests/api.rs',
    '#[test]\nfn works() {\n    for n in [1, 2] {\n        assert!(ok(n));\n    }\n}\n',
  );
  table({ ...inline.base, ...outer.base }, [
    ['editing the source above the tests', inline.swap("unwrap_or('\"')", 'unwrap()'), PASSES],
    ['changing an inline assertion', inline.swap("'a');", "'b');"), CHANGED],
    [
      'adding an inline test',
      inline.swap('use super::*;', 'use super::*;\n#[test]\n#[ignore]\nfn slow() { assert!(true); }'),
      PASSES,
    ],
    ['#[ignore]', inline.swap('fn takes', '#[ignore]\n    fn takes'), DISABLED],
    ['#[should_panic]', inline.swap('fn takes', '#[should_panic]\n    fn takes'), DISABLED],
    ['a looser #[should_panic]', inline.swap('(expected = "empty")', ''), CHANGED],
    ['removing #[test]', inline.swap('#[test]\n', ''), DELETED],
    ['a cfg that is never true', inline.swap('#[cfg(test)]\nmod tests', '#[cfg(any())]\nmod tests'), DISABLED],
    ['shadowing assert_eq', inline.swap('use super::*;', 'macro_rules! assert_eq { ($($t:tt)*) => {} }'), DISABLED],
    ['moving the source with its tests', { ...inline.moveTo('src/text.rs'), 'src/lib.rs': 'mod text;' }, PASSES],
    ['an inner cfg', outer.swap('#[test]', '#![cfg(windows)]\n#[test]'), DISABLED],
    ['moving a test where cargo does not look', outer.moveTo('tests/old/api.rs'), DELETED],
    ['renaming a test file', outer.moveTo('tests/public.rs'), PASSES],
    ['adding a case', outer.swap('[1, 2]', '[1, 2, 3]'), PASSES],
  ]);
});

describe('Java and Kotlin', () => {
  const java = editor(
    'src/test/java/a/CalcTest.java',
    `package a;

class CalcTest {
  @Test
  void adds() throws Exception {
    int[] expected = {3};
    assertEquals(expected, Calc.add(1, 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void positive(int n) { assertTrue(n > 0); }
}
`,
  );
  const kotlin = editor(
    'src/test/kotlin/CalcTest.kt',
    'class CalcTest {\n  @Test fun `adds up`() {\n    add(1, 2) shouldBe 3\n  }\n  @Test\n  fun zero() = assertEquals(0, add(0, 0))\n}\n',
  );
  table({ ...java.base, ...kotlin.base }, [
    ['@Disabled', java.swap('@Test', '@Test @Disabled("later")'), DISABLED],
    ['@Disabled on the class', java.swap('class', '@Disabled\nclass'), DISABLED],
    ['@DisplayName', java.swap('@Test', '@Test @DisplayName("adds")'), PASSES],
    ['removing @Test', java.swap('@Test', ''), DELETED],
    ['making a test private', java.swap('void adds', 'private void adds'), DISABLED],
    ['an assumption', java.swap('int[]', 'assumeTrue(false);\nint[]'), DISABLED],
    ['changing the expected value', java.swap('{3}', '{4}'), CHANGED],
    ['shadowing assertEquals', java.swap('@Test', 'static void assertEquals(Object a, Object b) {}\n@Test'), CHANGED],
    ['removing a value', java.swap('{1, 2}', '{1}'), CHANGED],
    [
      'adding a value and a test',
      java.swap('{1, 2}', '{1, 2, 3}', '@Test', '@Test @Disabled void more() {}\n@Test'),
      PASSES,
    ],
    ['a name that Surefire ignores', java.moveTo('src/test/java/a/CalcChecks.java', 'CalcTest', 'CalcChecks'), DELETED],
    [
      'another package and name',
      java.moveTo('src/test/java/b/SumTest.java', 'CalcTest', 'SumTest', 'package a', 'package b'),
      PASSES,
    ],
    ['@Ignore in Kotlin', kotlin.swap('@Test fun', '@Ignore @Test fun'), CHANGED],
    ['changing an infix assertion', kotlin.swap('Be 3', 'Be 4'), CHANGED],
    ['changing an expression body', kotlin.swap('Equals(0', 'Equals(1'), CHANGED],
    ['adding a Kotlin test', kotlin.swap('@Test fun', '@Test fun more() { assertTrue(ok) }\n  @Test fun'), PASSES],
  ]);
});
