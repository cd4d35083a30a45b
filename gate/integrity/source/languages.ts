import { extensionOf } from '../roles.ts';
import { SYNTAX, type Syntax } from './syntax.ts';

/**
 * How tests are written in one language. Patterns are matched against a statement's shape (see `shapeOf`), such as
 * `expect(add(1,2)).toBe("")` or `def test_add(){}`, and never see a comment or the inside of a string.
 */
export interface Language {
  syntax: Syntax;
  /** Tests and suites written as calls, by their callee. */
  calls?: { test: RegExp; suite: RegExp; disabled: RegExp; focused: RegExp };
  /** Captures the name of a function being defined. */
  definition: RegExp;
  /** Matches a definition, with its marks in front, that a runner collects. */
  test?: RegExp;
  /** Captures the name of a class or module. */
  suite?: RegExp;
  /** A test or suite, with its marks in front, that a plain run leaves out. */
  inert?: RegExp;
  /** Marks that cannot switch a test off. Any other can. */
  harmlessMark?: RegExp;
  /** Marks that hold a test's cases or what it expects. */
  caseMark?: RegExp;
  assertion: RegExp;
  /** Calls that skip the running test. */
  skip: RegExp;
  /** Statements after which the rest may not run or may not count, if not just `return` and `goto`. */
  leaves?: RegExp;
  /** Calls that end the process as a success. */
  exit?: RegExp;
  /** Assertions that take a message, with the number of arguments before it. */
  messages?: [assertion: RegExp, operands: number][];
  /** Assertions that further arguments make stricter, with the number of arguments that they need. */
  refinable?: [assertion: RegExp, operands: number][];
  /** Methods that each add a check to a chain. */
  chained?: RegExp;
  /** Statements that switch off every test beside them. */
  silencer?: RegExp;
  /** Code, with its marks in front, that runs around every test beside it. */
  hook: RegExp;
  /** Replaces an assertion or the runner's own workings for other files too. */
  tampering?: RegExp;
  imports: RegExp;
  /** Statements that prove nothing. */
  noise: RegExp;
  /** A second function of the same name replaces the first. */
  redefines?: boolean;
  /** Too little is known of it to tell which statements matter, so all do. */
  sketched?: boolean;
}

const javascript: Language = {
  syntax: SYNTAX.javascript,
  calls: {
    test: /^(?:(?:t|Deno|QUnit|tap)\.)?[xf]?(?:it|test|specify)(?:(?:If|Or|On|Skip|Unless)(?:[A-Z]\w*)?)?\b(?!.*\.(?:describe|before|after|extend|use|step))/,
    suite: /^(?:test\.)?[xf]?(?:describe|context|suite)(?:(?:If|Or|On|Skip|Unless)(?:[A-Z]\w*)?)?\b/,
    disabled: /^x|^[a-z]+[A-Z]|\.(?!(?:each|for|concurrent|serial|parallel|sequential|describe|test|it|only)\b)|\[/,
    focused: /^f|\.only\b/,
  },
  definition:
    /^(?:export )?(?:default )?(?:async )?(?:function[ *]|class |const (?=[\w$]+=(?:async ?)?(?:\(.*\)(?::[^=]*)?|\w+)=>\{\}$))([\w$]+)/,
  assertion:
    /\b(?:expect|assert)\w*[.(<]|\.should\b|(?:^|await )t\.\w+\(|^throw\b|^(?:\w*[eE]qual|ok|throws|rejects|fail)\(|^process\.exit/,
  skip: /\b(?:this|t|ctx|context|test)\.(?:skip|todo|fixme)\(|^(?:pending|skip)\(|\b(?:test|it)\.fail\(\)/,
  leaves: /(?:^|[^\w.])return\b|^(?:done|t\.end)\(\)$|^(?:this\.retries|jest\.retryTimes)\(/,
  messages: [
    // A count follows the assertions that a test gains.
    [/^(?:t\.plan|expect\.assertions)\(/, 0],
    [/^assert(?:\.ok)?\(|^(?:await )?expect\(.*\)\./, 1],
    [/^assert\.(?:\w*[eE]qual|match)\(/, 2],
  ],
  refinable: [[/^(?!.*\.not\.).*\.toThrow\([^()]*\)$/, 0]],
  chained: /^expect$/,
  exit: /\bprocess(?:\.(?:exit|reallyExit)|\[""\])\(0?\)|\bprocess\.exitCode=0|\bDeno\.exit\(0?\)/,
  hook: /^(?:\w+\.)?(?:before|after|setup|teardown|suiteSetup)\w*\(|^process\.(?:on|once|nextTick)\(|^set(?:Immediate|Timeout)\(|^\(.*\)\(\)$/,
  tampering:
    /^(?:(?:global|globalThis|window)\.(?:expect|assert|it|test|describe)|(?:assert|chai|expect|require\(""\))(?:\.\w+)*\.(?:\w*[eE]qual|ok|throws|rejects|expect|assert))=(?!=)|^expect\.extend\(\{(?:.*,)?to(?:Be|Equal|StrictEqual|Throw|Match|Contain)\b|\b(?:spyOn|stub|method|assign|defineProperty)\(assert,/,
  imports: /^import\b(?![.(]|""$)|^export.*\bfrom""$|^(?:const|let|var)\b[^=]*=(?:require|await import)\(""\)[.\w]*$/,
  noise:
    /^(?:console\.\w+|(?:jest|vi)\.(?:setTimeout|mock)|this\.(?:timeout|slow)|t\.(?:diagnostic|comment))\(|^expect\.assertions\(0\)|^(?:debugger|"")$|^(?:export )?(?:type|interface) /,
  redefines: true,
};

const python: Language = {
  syntax: SYNTAX.python,
  definition: /^(?:async )?(?:def|class) (\w+)/,
  test: /(?:^| )def test/,
  suite: /^class (\w+)/,
  inert: /(?:^| )class (?!Test)\w+(?:\((?:object)?\))?\{|(?:^| )async def /,
  harmlessMark:
    /^@(?:[\w.]+\.)?(?:parametrize(?!\("",[[(][\])]\))|usefixtures|timeout|asyncio|anyio|django_db|given|example|settings|freeze_time|override_settings)\b/,
  caseMark: /^@(?:[\w.]+\.)?(?:parametrize|given|example|expand)\(/,
  assertion: /^(?:assert|raise)\b|\b(?:assert\w+|raises|warns|fail)\(|\b(?:unittest|pytest)\.main\(/,
  skip: /(?:\bpytest\.|^\w+\.(?=skip\((?:"")?\))|\bself\.(?=skipTest)|(?<![.\w]))(?:skip|xfail|importorskip|skipTest)\((?!\d)|\bSkipTest\b|\badd_marker\(/,
  messages: [
    [/^self\.assert(?:True|False|Is(?:Not)?None)\(/, 1],
    [/^self\.assert(?:(?:Not)?(?:Equal|In)|Is|IsNot)\(/, 2],
  ],
  refinable: [[/^with (?:pytest\.(?:raises|warns)|self\.assertRaises)\((?:(?!\),\w[\w.]*\().)*\)(?:as \w+)?\{\}$/, 1]],
  exit: /(?:^|\b(?:sys|os)\.)(?:_?exit|quit)\((?:0|None)?\)|\bpytest\.exit\(|^raise SystemExit(?:\(0?\))?$|\bregister\(os\._exit\b/,
  silencer:
    /^pytestmark\b.*(?:skip|xfail)|^(?:__test__|__unittest_skip__)=|^def (?:__init__|__new__|run)\((?:self|cls)|^def load_tests\(|^globals\(\)/,
  hook: /(?:^| )def (?:set[uU]p|tear[dD]own|asyncSetUp|pytest_)|\bautouse=True/,
  tampering:
    /^(?:(?:\w+\.)?TestCase|_?pytest|unittest|builtins)\.[\w.]+=(?!=)|^setattr\((?:(?:\w+\.)?TestCase|pytest)\b/,
  imports: /^(?:import|from)\b/,
  noise: /^(?:print|(?:logging|logger|log)\.\w+|sys\.path\.\w+)\(|^(?:pass|\.\.\.)$/,
  redefines: true,
};

const go: Language = {
  syntax: SYNTAX.go,
  calls: {
    test: /^[XPF]?(?:It|Specify)$/,
    suite: /^[XPF]?(?:Describe|Context|When)$/,
    disabled: /^[XP]/,
    focused: /^F/,
  },
  definition: /^func(?: |\([^()]*\))(\w+)[[(]/,
  test: /^func(?: |\([^()]*\))(?!TestMain\()(?:Test|Fuzz|Example|Benchmark)(?![a-z])/,
  inert: /^func(?:\(| Benchmark)/,
  assertion:
    /\b\w+\.(?:Errorf|Fatalf?|Fail|FailNow)\(|^\w+\.Error\(|\b(?:assert|require)\w*[.(]|^(?:panic|Expect)\(|^\/\/.*utput:/,
  skip: /\b\w+\.Skip(?:f|Now)?\((?!\d)|\bruntime\.Goexit\(/,
  messages: [
    [/^[tb]\.Errorf\(/, 0],
    [/^assert\.(?:True|False|(?:Not)?Nil|(?:No)?Error)\(t,/, 2],
    [/^assert\.(?:Not)?Equal\(t,/, 3],
  ],
  exit: /\b(?:os|syscall)\.Exit\(0\)/,
  silencer: /^\/\/(?:go:build| ?\+build)/,
  hook: /^func(?: init|\([^()]*\)(?:Setup|Before)\w+)\(/,
  tampering: /^func (?:len|cap|panic|recover)[[(]|^(?:var|const) (?:true|false|nil)\b/,
  imports: /^(?:import|package)\b/,
  noise: /^\w+\.(?:Logf?|Parallel|Helper)\(|^type\b|^(\w+):=\1$/,
};

const rust: Language = {
  syntax: SYNTAX.rust,
  definition: /(?:\bfn |^macro_rules!)(\w+)/,
  test: /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b/,
  suite: /\bmod (\w+)\{/,
  harmlessMark: /^#\[(?:cfg\(test\)|(?:\w+::)*(?:test|rstest|test_case|case|serial|allow|expect|warn|deny|skip)\b)/,
  caseMark: /^#\[(?:should_panic|test_case|case)\b/,
  assertion: /\b(?:\w*assert\w*|panic|unreachable)!|\.(?:unwrap|unwrap_err|expect|expect_err)\(|^(?:pub )?mod \w+$/,
  skip: /\bskip\w*!/,
  messages: [
    [/^(?:panic|unreachable)!/, 0],
    [/^assert!/, 1],
    [/^assert_(?:eq|ne)!/, 2],
  ],
  exit: /\bexit\(0\)/,
  silencer: /^#!\[cfg\((?!test\))/,
  hook: /#\[(?:ctor::)?ctor\]/,
  tampering: /^(?:macro_rules!|[^=]*\bas )(?:r#)?(?:(?:debug_)?assert(?:_eq|_ne)?|panic|unreachable|matches)\b/,
  imports: /^(?:pub(?:\(\w+\))? ?)?(?:use|extern crate)\b|^#!\[/,
  noise: /^(?:e?println|dbg)!/,
};

const java: Language = {
  syntax: SYNTAX.java,
  definition: /^(?!new |return |else )[\w <>,.?[\]]*[ >\]](\w+)\(.*\{\}$/,
  test: /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)\b|^public void test/,
  suite: /^(?:\w+ )*(?:class|object) (\w+)/,
  inert: /(?:^| )(?:private|abstract|static) |^(?!.*@Nested).*\bclass (?!Test)\w+\b(?<!Tests?|TestCase|IT|Spec)/,
  harmlessMark:
    /^@(?:[\w.]+\.)?(?:Test(?:\(timeout[^,]*\))?$|(?:ParameterizedTest|TestFactory|Nested|DisplayName|Timeout|Order|TestInstance|TestMethodOrder|Suppress\w*|Override|Throws|\w+Source)\b|ExtendWith\(MockitoExtension)/,
  caseMark: /^@(?:\w+Source|Test\(expected)/,
  assertion: /\b(?:assert\w*|verify\w*|fail|expectThrows)[ (<{]|\bshould[A-Z]\w*|^throw\b|\.andExpect\(/,
  // JUnit 4 puts the message first, where it cannot be told from an operand.
  messages: [
    [/^assert(?:True|False|(?:Not)?Null)\((?!""|msg|message).*,""\)$/, 1],
    [/^assert(?:Not)?Equals\((?!""|msg|message).*,""\)$/, 2],
  ],
  chained: /^(?:andExpect|(?:is|has|doesNot)[A-Z]\w*|contains\w*|(?:starts|ends)With)$/,
  skip: /\bassum(?:e|ing)[A-Z]\w*\(|\babort\(|\b(?:Skip|TestAborted|AssumptionViolated)Exception\b/,
  exit: /\b(?:System\.exit|exitProcess|halt)\(0\)/,
  hook: /@(?:Before|After)\w*|\b(?:void|fun) setUp\(|^(?:static|init)\{/,
  imports: /^(?:import|package)\b/,
  noise: /^(?:System\.(?:out|err)\.)?print\w*\(/,
};

const kotlin: Language = {
  ...java,
  syntax: SYNTAX.kotlin,
  calls: {
    test: /^(?:x?(?:it|test|should)\b|"")/,
    suite: /^x?(?:describe|context)\b/,
    disabled: /^x|\.config/,
    focused: /^f:/,
  },
  definition: /\bfun ?(\w+|"")\(/,
};

const BY_EXTENSION = new Map<string, Language>([
  ...['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts'].map((extension) => [extension, javascript] as const),
  ...Object.entries({ py: python, go, rs: rust, java, kt: kotlin, kts: kotlin }),
]);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}
