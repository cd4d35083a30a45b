import { extensionOf } from '../roles.ts';
import type { Language } from './languages.ts';
import { SYNTAX, type Syntax } from './syntax.ts';

// Languages known well enough to compare their tests, but not to rewrite them or to call two programs the same.

const PREPROCESSED: Syntax = {
  ...SYNTAX.java,
  directive: /#(?:.*\\\n){0,500}.*/y,
  keywords: { opens: /# *(?:if|el)/y, closes: /# *(?:el|endif)/y },
};
const HEREDOC = /<<<?[-~]? ?(['"]?)([A-Za-z_]\w*)\1(?=(?<rest>.*)(?<body>\n(?:.*\n){0,2000}?[ \t]*\2)(?:$|[;,)]))/my;
const RUBY_REGEX = /(?<=[([,=~ r])\/(?! )(?:[^\\/\n]|\\.){1,500}\//.source;
/** `%w[a b]`, `%(a)` and the like, with one level of their own brackets inside. */
const RUBY_PERCENT = ['()', '[]', '{}'].map(([open, close]) => {
  const plain = `[^\\${open}\\${close}]`;
  return `%[wiqQr]?\\${open}(?:${plain}|\\${open}${plain}{0,500}\\${close}){0,2000}\\${close}`;
});
const NOTHING = /(?!)/;
const sketch = { sketched: true, hook: NOTHING, noise: /^namespace\b|^using namespace/ };

const c: Language = {
  ...sketch,
  syntax: {
    ...PREPROCESSED,
    opensBlock: (before) =>
      /^(?:[(:]|else|do|try|const|override|noexcept|)$/.test(before.at(-1) ?? '') ||
      (!before.includes('=') && before.some((word) => /^(?:class|struct|namespace|extern|->)$/.test(word))),
  },
  calls: { test: /^(?:TEST_CASE|SCENARIO)$/, suite: NOTHING, disabled: NOTHING, focused: NOTHING },
  definition: /^(?:\w*TEST(?:_[FP])?\(\w+,|[\w:<>,*& ]*[ *&>](?=\w+\())(\w+).*\{\}$/,
  test: /^\w*TEST(?:_[FP])?\(\w+,\w+\)\{/,
  inert: /DISABLED_/,
  assertion: /assert|ASSERT|EXPECT|REQUIRE|CHECK/,
  skip: /\b(?:GTEST_SKIP|SKIP|TEST_IGNORE\w*|TEST_PASS|skip)\(/,
  leaves: /\b(?:return\b(?! ?-?[1-9]| EXIT_FAILURE)|exit\((?:0|EXIT_SUCCESS))/,
  hook: /\bSetUp\w*\(|\bsetUp\(/,
  imports: /^# ?(?:include|pragma)/,
};

const csharp: Language = {
  ...sketch,
  syntax: {
    ...PREPROCESSED,
    bracketMarks: true,
    opensBlock: (before) => before.at(-1) === '=>' || !(before.includes('new') || before.at(-1) === '='),
  },
  definition: /^(?!new |return |else |await )[\w <>,.?[\]]*[ >\]](\w+)\(.*(?:\{\}$|\)=>)/,
  test: /^(?:\[.*\] )?\[(?:\w*(?:Fact|Theory|TestMethod)|Test|TestCase\w*)\b/,
  suite: /^(?:\w+ )*class (\w+)/,
  inert: /^(?!.*\bpublic )|\babstract |\basync void /,
  harmlessMark:
    /^\[(?!.*\b(?:Skip|Ignore|Explicit))(?:Fact|Theory|\w*Test\w*|\w+Data|DataRow|SetUp|TearDown|Timeout|Description)\b/,
  caseMark: /^\[(?:\w+Data|DataRow|TestCase\w*|TestClass|ExpectedException)\b/,
  assertion: /Assert\.|\.Should\w*[(<]|\.Verify/,
  skip: /\bAssert\.(?:Ignore|Inconclusive|Pass|Skip\w*)\(|^(?:Skip|Assume)\./,
  leaves: /(?<!yield )\breturn\b|^yield break/,
  exit: /\bEnvironment\.Exit\(0\)/,
  hook: /\[(?:\w*SetUp|\w+Initialize)\]/,
  imports: /^(?:global )?using (?:static )?[\w.]+$|^#(?:region|endregion|pragma|nullable)/,
};

const php: Language = {
  ...sketch,
  syntax: {
    ...SYNTAX.java,
    comment: /\/[/*]|#(?!\[)/y,
    directive: /<\?php|\/\*\*(?=(?:[^*]|\*(?!\/)){0,2000}@(?:test|group|requires)\b)[\s\S]{0,4000}?\*\//y,
    multiline: /./,
    heredoc: HEREDOC,
  },
  calls: { test: /^(?:it|test)(?:->|$)/, suite: /^describe(?:->|$)/, disabled: /->(?!with)/, focused: /->only/ },
  definition: /\bfunction (\w+)\(/,
  test: /@test\b|#\[Test\]|\bfunction test/,
  suite: /\bclass (\w+)/,
  inert: /\b(?:private|protected|abstract) |@(?:group|requires)\b|\bclass \w+\{/,
  harmlessMark: /^#\[(?:Test|DataProvider|Covers|Uses)/,
  caseMark: /^#\[(?:TestWith|DataProvider)/,
  assertion: /\b(?:assert|expect)\w*\(/,
  skip: /\bmarkTest(?:Skipped|Incomplete)\(/,
  exit: /^(?:exit|die)(?:\(0?\))?$/,
  hook: /\bfunction setUp|^beforeEach\(/,
  imports: /^(?:<\?php|use |declare\(|(?:require|include)(?:_once)?\b)/,
};

const swift: Language = {
  ...sketch,
  syntax: { ...SYNTAX.kotlin, directive: /#(?:if|else|endif).*/y, keywords: PREPROCESSED.keywords },
  definition: /\bfunc (\w+)/,
  test: /@Test\b|\bfunc test\w*\(\)/,
  suite: /^(?:\w+ )*(?:class|struct|extension) (\w+)/,
  inert: /\b(?:private|fileprivate|static) |\bclass \w+\{/,
  harmlessMark: /^@(?:(?:Test|Suite)\b(?!.*abled)|MainActor|testable)/,
  caseMark: /^@Test\(.*arguments/,
  assertion: /XCT|#(?:expect|require)/,
  skip: /\bXCT(?:Skip|ExpectFailure)/,
  hook: /\bfunc setUp/,
  imports: /^import\b/,
};

const dart: Language = {
  ...sketch,
  syntax: { ...SYNTAX.java, quote: /(r?)("""|'''|"|')/y, raw: /r/ },
  calls: { test: /^test(?:Widgets)?$/, suite: /^group$/, disabled: NOTHING, focused: NOTHING },
  definition: /^[\w<>? ]*[ >](\w+)\(.*\{\}$/,
  assertion: /\b(?:expect|verify)\w*\(/,
  skip: /\bmarkTestSkipped\(/,
  hook: /^setUp/,
  imports: /^import\b/,
};

const ruby: Language = {
  ...sketch,
  syntax: {
    comment: /(?<!\S)#(?!\{)|^=begin[\s\S]*?(?:^=end|$(?![\s\S]))/my,
    directive: /@\w+/y,
    quote: /()("""|"|')/y,
    multiline: /./,
    heredoc: HEREDOC,
    literal: new RegExp([RUBY_REGEX, ...RUBY_PERCENT].join('|'), 'y'),
    keywords: {
      opens:
        /(?<![.:])do\b(?!:)|(?<=(?:^|=)[ \t]{0,99})(?:if|unless|while|until|for|case|begin|class|module|def(?! [\w.?!]+(?:\(.*\))? = )|else|elsif|when|rescue|ensure)\b(?![:.])/my,
      closes: /(?<![.:])end\b(?!:)|(?<=^[ \t]{0,99})(?:else|elsif|when|rescue|ensure)\b(?!:)/my,
    },
    joins: /(?:[,.+=]|&&|\|\|)\n|\n[.&|]/,
    statements: 'lines',
    opensBlock: (before) => !/^(?:[=,:]|=>|return|)$/.test(before.at(-1) ?? ''),
  },
  calls: {
    test: /^[xf]?(?:it|specify|example|scenario|test)(?:""|do$|$)/,
    suite: /^(?:RSpec\.)?[xf]?(?:describe|context|feature)(?:[" ]|do$)/,
    disabled: /^(?:RSpec\.)?x|,|\b(?:if|unless)\b/,
    focused: /^(?:RSpec\.)?f(?!eature)|\bfocus\b/,
  },
  definition: /^(?:def (?:self\.)?|let\(:)(\w+)/,
  test: /^def test_/,
  suite: /^class ([\w:]+)/,
  inert: /^class [\w:]+\{|\{\}(?:if|unless)\b/,
  assertion: /\b(?:assert|refute|expect|is_expected|should|must_|wont_)/,
  skip: /^(?:skip|pending|omit)\b(?![=.])/,
  leaves: /\b(?:return|next)\b(?!:)(?<!\.next)|^(?:private|__END__)$|^@tag:(?:skip|pending)/,
  exit: /^(?:exit!?(?:\((?:0|true)\)| 0)?)$/,
  silencer: /^@(?:module|describe)tag:(?:skip|pending)/,
  hook: /^(?:\w+\.)?(?:before|around|setup|at_exit)\b|^def setup\b/,
  tampering:
    /^\w+\.(?:add_filter|filter_run_excluding|exclude_pattern|pattern=|failure_exit_code)|^ExUnit\.\w+\(.*exclude:/,
  imports: /^require(?:_relative)?\W{0,3}$|^(?:alias|import) [A-Z]/,
  noise: /^(?:puts|pp?)\b(?![=.])/,
};

const elixir: Language = {
  ...ruby,
  syntax: {
    ...ruby.syntax,
    keywords: { opens: /(?<![.:])(?:do|fn)\b(?!:)/y, closes: /(?<![.:])end\b(?!:)/y },
  },
};

const COMMAND_START = '(?<=(?:^|[;|&])[ \\t]{0,99})';
const shell: Language = {
  ...sketch,
  syntax: {
    comment: /(?<!\S)#/y,
    directive: /#!.*|@test/y,
    quote: /()("|')/y,
    multiline: /./,
    raw: /'/,
    heredoc: HEREDOC,
    literal: /\\./y,
    keywords: {
      opens: new RegExp(`${COMMAND_START}(?:if|elif|else|for|while|until|case)(?=\\s)`, 'my'),
      closes: new RegExp(`${COMMAND_START}(?:elif|else|fi|done|esac)(?![\\w=-])`, 'my'),
    },
    joins: /(?:&&|\|)\n|\n\{/,
    statements: 'lines',
    opensBlock: (before) => !before.at(-1)?.endsWith('$'),
  },
  calls: { test: /^@test/, suite: NOTHING, disabled: NOTHING, focused: NOTHING },
  definition: /^(?:function )?([\w-]+)(?:\(\))?\{\}$/,
  // Any command can fail.
  assertion: /^/,
  skip: /(?:^|[|&]|then )(?:skip|startSkipping)\b|^exit(?: 0)?$/,
  leaves: /\b(?:return|exit)(?: 0| 77)?(?: fi)?$|^set\+[a-z]*[eo]|^trap.*\bERR\b/,
  hook: /^set[uU]p\w*\(/,
  imports: /^load\b/,
  noise: NOTHING,
};

const BY_EXTENSION = new Map<string, Language>([
  ...['c', 'cc', 'cpp', 'cxx', 'h', 'hh', 'hpp'].map((extension) => [extension, c] as const),
  ...Object.entries({ cs: csharp, php, swift, dart, rb: ruby, exs: elixir, sh: shell, bash: shell, bats: shell }),
]);

export function sketchOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}
