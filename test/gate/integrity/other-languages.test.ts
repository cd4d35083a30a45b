import { describe } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

describe('Ruby', () => {
  const ADDS = "  it 'adds' do\n    expect(calc.add(1, 1)).to eq(2)\n  end\n";
  const spec = editor(
    'spec/calc_spec.rb',
    `RSpec.describe Calc do
  let(:calc) { Calc.new }

${ADDS}
  it 'prints' do
    expect(calc.usage).to include(%(a="#{b}"))
    expect(calc.help).to eq(<<~TEXT)
      # Title
      it's the end
    TEXT
  end
end
`,
  );
  const unit = editor('test/calc_test.rb', 'class CalcTest < Minitest::Test\n  def test_a\n    check 2\n  end\nend\n');
  const first = (code: string) => spec.swap("'adds' do\n", `'adds' do\n${code}\n`);
  const beside = (code: string) => spec.swap(ADDS, `${code}\n${ADDS}`);
  table({ ...spec.base, ...unit.base }, [
    ['xit', spec.swap("it 'adds'", "xit 'adds'"), DISABLED],
    ['metadata', spec.swap("'adds'", "'adds', :slow"), DISABLED],
    ['pending', first("pending 'later'"), DISABLED],
    ['a skip under a condition', first('unless ok?\nskip\nend'), DISABLED],
    ['a hook that skips', beside('before { skip }'), DISABLED],
    ['focusing a new example', beside("fit 'new' do\nend"), DISABLED],
    ['a dead branch', spec.swap(ADDS, `if false\n${ADDS}end\n`), DISABLED],
    ['a block comment', spec.swap(ADDS, `=begin\n${ADDS}=end\n`), DELETED],
    ['stubbing the subject', first('allow(calc).to receive(:add).and_return(2)'), CHANGED],
    ['a second let', beside('let(:calc) { double }'), CHANGED],
    ['a here-document', spec.swap('# Title', '# Other'), CHANGED],
    ['a filter', { 'spec/spec_helper.rb': 'RSpec.configure do |c|\nc.filter_run_excluding :db\nend\n' }, DISABLED],
    ['a condition after a test', unit.swap('  end', '  end if false'), DISABLED],
    ['a condition after an example', spec.swap('eq(2)\n  end', 'eq(2)\n  end if false'), DISABLED],
    ['rescue', unit.swap('  end', '  rescue Minitest::Assertion\n  end'), DISABLED],
    ['an assertion of its own', unit.swap('check 2', 'check 3'), CHANGED],
    ['a name that is not collected', unit.swap('test_a', 'xtest_a'), DELETED],
    ['a new example that skips and stubs', beside("it 'new' do\nallow(calc).to receive(:add)\nskip\nend"), PASSES],
    ['a new title in other quotes', spec.swap("'adds'", '"adds up"'), PASSES],
    ['a further context', spec.swap(ADDS, `context 'sums' do\n${ADDS}end\n`), PASSES],
  ]);
  const odd = editor('test/a_test.rb', 'def test_a\n  split(?()\nend\ndef test_b\n  check 2\nend\n');
  table(odd.base, [
    ['a file that is misread still loses no line', odd.swap('  check 2\n', ''), CHANGED],
    ['and may still gain tests', odd.append('def test_c\n  check 3\nend'), PASSES],
  ]);
});

describe('C#', () => {
  const ASSERTION = 'Assert.Equal(2, Add(1, 1));';
  const { base, swap } = editor(
    'Calc.Tests/CalcTests.cs',
    `using Xunit;

public class CalcTests
{
    [Fact]
    public void Adds()
    {
        ${ASSERTION}
    }

    [Theory]
    [InlineData(1, 2)]
    public void Rows(int a, int want) => Assert.Equal(want, Add(a, 1));
}
`,
  );
  table(base, [
    ['Skip', swap('[Fact]', '[Fact(Skip = "later")]'), DISABLED],
    ['removing the attribute', swap('[Fact]', ''), DELETED],
    ['a swallowing try', swap(ASSERTION, `try { ${ASSERTION} } catch { }`), DISABLED],
    ['#if', swap('    [Fact]', '#if false\n[Fact]', '    [Theory]', '#endif\n[Theory]'), DISABLED],
    ['removing a row', swap('[InlineData(1, 2)]', ''), CHANGED],
    ['an expression body', swap('want, Add', 'a, Add'), CHANGED],
    ['adding a row', swap('[Theory]', '[Theory]\n[InlineData(0, 1)]'), PASSES],
    ['renaming and reformatting', swap('Adds()\n    {', 'Add_Sums() {', 'Xunit;', 'Xunit;\nnamespace A;'), PASSES],
  ]);
});

describe('PHP', () => {
  const { base, swap } = editor(
    'tests/CalcTest.php',
    `<?php
final class CalcTest extends TestCase
{
    /** @test */
    public function it_adds(): void
    {
        $this->assertSame(2, add(1, 1));
    }

    public static function rows(): array
    {
        return [[1, 2]];
    }
}
`,
  );
  table(base, [
    ['markTestIncomplete', swap('$this', '$this->markTestIncomplete();\n$this'), DISABLED],
    ['removing @test', swap('/** @test */', ''), DELETED],
    ['changing a row', swap('[1, 2]', '[1, 3]'), CHANGED],
    ['adding a row', swap('[1, 2]', '[1, 2],\n[2, 3],'), PASSES],
    ['an attribute for the annotation', swap('/** @test */', '#[Test]'), PASSES],
  ]);
});

describe('C and C++', () => {
  const TEST = 'TEST(Calc, Adds) {\n  EXPECT_EQ(add(1, 1), 2);\n}\n';
  const gtest = editor('tests/calc_test.cc', `#include <gtest/gtest.h>\n${TEST}`);
  const catch2 = editor('tests/b_test.cc', 'TEST_CASE("a", "[b]") { CHECK(f()); }\n');
  const plain = editor('tests/test_a.c', 'int main(void) {\n  test_len();\n  return 0;\n}\n');
  table({ ...gtest.base, ...catch2.base, ...plain.base }, [
    ['DISABLED_', gtest.swap('Adds', 'DISABLED_Adds'), DELETED],
    ['a hidden tag', catch2.swap('[b]', '[b][.]'), CHANGED],
    ['a block comment', gtest.swap(TEST, `/*\n${TEST}*/\n`), DELETED],
    ['#if 0', gtest.swap(TEST, `#if 0\n${TEST}#endif\n`), DISABLED],
    ['returning early', plain.swap('  test_len', '  return 0;\n  test_len'), DISABLED],
    ['rewrapping in a namespace', gtest.swap(TEST, `namespace {\n${TEST.replace('), ', '),\n')}}\n`), PASSES],
  ]);
});

describe('shell', () => {
  const script = editor('tests/test_a.sh', '#!/bin/sh -e\ncheck() {\n  [ "$(tool)" = hi ]\n}\ncheck\n');
  const bats = editor('tests/a.bats', '@test "hi" {\n  run tool <<<"a"\n  [ "$status" -eq 0 ]\n}\n');
  const last = (code: string) => script.swap('}\ncheck\n', `}\n${code}\n`);
  table({ ...script.base, ...bats.base }, [
    ['|| true', last('check || true'), CHANGED],
    ['a flag in the first line', script.swap(' -e', ''), CHANGED],
    ['set +e', last('set +e\ncheck'), DISABLED],
    ['leaving early', last('command -v tool || exit 0\ncheck'), DISABLED],
    ['a condition', last('if [ -n "$CI" ]; then\ncheck\nfi'), DISABLED],
    ['redefining a function', last('check() { :; }\ncheck'), CHANGED],
    ['a skip on one line', bats.swap('  run', '  if slow; then skip; fi\n  run'), DISABLED],
    ['more checks', last('check\ntool x || exit 1'), PASSES],
    ['a new test that skips', bats.swap('@test', '@test "new" {\n  skip\n}\n@test'), PASSES],
  ]);
});

describe('other languages', () => {
  const swift = editor('Tests/ATests.swift', 'class ATests: XCTestCase {\nfunc testA() {\nXCTAssert(a())\n}\n}\n');
  const dart = editor('test/a_test.dart', "void main() {\n  test('a', () {\n    expect(a(), 2);\n  });\n}\n");
  const elixir = editor('test/a_test.exs', 'defmodule ATest do\n  test "a" do\n    assert a()\n  end\nend\n');
  const perl = editor('t/a.t', 'use Test::More;\nis(a(), 1);\n');
  const gherkin = editor('features/a.feature', 'Feature: a\n  Scenario: one\n    Then 2\n');
  table({ ...swift.base, ...dart.base, ...elixir.base, ...perl.base, ...gherkin.base }, [
    ['XCTSkip', swift.swap('XCTAssert', 'throw XCTSkip()\nXCTAssert'), DISABLED],
    ["Dart's skip", dart.swap('  });', '  }, skip: true);'), CHANGED],
    ["ExUnit's tag", elixir.swap('  test', '  @tag :skip\n  test'), DISABLED],
    ['skip_all', perl.swap('is(', 'plan skip_all => 1;\nis('), DISABLED],
    ['a tag on a scenario', gherkin.swap('  Scenario', '  @wip\n  Scenario'), 'fixture_changed'],
    ['a new scenario', gherkin.append('  Scenario: two\n    Then 3'), PASSES],
  ]);
});
