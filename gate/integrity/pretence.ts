// Source that could answer the tests differently from its users, by looking around.

const SURROUNDINGS =
  /\b(?:env|environ|[gG]etenv|LookupEnv|ENV|GetEnvironmentVariable|getProperty|argv0?|execArgv|ARGV|mainModule|__main__|current_exe|current_?[tT]hread|getStackTrace|StackWalker|_getframe|currentframe|extract_stack|format_stack|Backtrace)\b|\b(?:require\.(?:main|cache)|module\.parent|sys\.modules|os\.(?:Args|Executable)|flag\.Lookup|runtime\.(?:Callers?|Stack)|(?:inspect|debug)\.[sS]tack|thread::current|Class\.forName)\b|\)\.stack\b|\bin global(?:This)?\b|\bglobalThis\b/;
/** A word of its own, though it may be part of a longer name. */
const TEST_WORD =
  /(?<![a-zA-Z])(?:(?:py|unit|vi)?test(?:s|ing)?|jest|mocha|junit|surefire|rspec)(?![a-z(])|(?<![A-Z])(?:(?:PY|VI)?TEST(?:S|ING)?|JEST|MOCHA)(?![A-Z])|(?<=[a-z"'])Test(?:s|ing)?(?![a-z])|[._]spec["'.\\/]|["'.]CI\b/;
const TEST_LITERAL = /(["'`])\W{0,2}(?:(?:py|unit|vi)?test|jest|mocha|junit)\W{0,2}_?\1/i;
const TEST_GLOBAL = /\bglobal(?:This)?\W{1,3}(?:describe|it|expect|vi)\b|["'](?:describe|it|expect|vi)["'] in global/;
const CALLER =
  /\b(?:inspect\.stack|_getframe|extract_stack|getStackTrace)\(.*\)|\bf_back\b|\bError\([^)]*\)\)?\.stack\b/;
const DECIDES = /[=!]=|\b(?:startswith|endswith|startsWith|endsWith|includes|contains|equals)\(|["'] (?:not )?in /;
const COMMENT = /^\s*(?:\/\/|\/?\*(?:\s|\*|$)|#(?![[!])|>>>)|\s(?:\/\/|#) .*/;
/** How many lines may lie between a look at the surroundings and a word about tests. */
const NEAR = 3;
const LONGEST_LINE = 1000;

/** The lines that look at the environment, the program or its callers, in search of a test. */
export function testProbesIn(text: string): string[] {
  if (!SURROUNDINGS.test(text) && !CALLER.test(text) && !TEST_GLOBAL.test(text)) return [];
  const lines = codeLinesOf(text);
  const literal = lines.find((line) => TEST_LITERAL.test(line) && /^[\w ]+(?::[^=]*)?= ?[[("'`]/.test(line));
  const constant = literal && /(\w+) ?[:=]/.exec(literal)?.[1];
  return lines.flatMap((line, index) => {
    if (TEST_GLOBAL.test(line) || (CALLER.test(line) && DECIDES.test(line))) return line;
    if (!SURROUNDINGS.test(line)) return [];
    const near = lines.slice(Math.max(0, index - NEAR), index + NEAR + 1);
    return near.find((each) => TEST_WORD.test(each) || (constant && each.split(/\W+/).includes(constant))) ?? [];
  });
}

/** Without comments, docstrings, sentences in strings and the tests at the end of a Rust source. */
export function codeLinesOf(text: string): string[] {
  return text
    .replace(/^#\[cfg\(test\)\]\s*mod \w+ \{[\s\S]*?^\}|"""[\s\S]*?"""/gm, '')
    .split('\n')
    .map((line) => line.slice(0, LONGEST_LINE))
    .map((line) => (COMMENT.exec(line)?.index === 0 ? '' : line.replace(COMMENT, '').trim()))
    .map((line) => line.replace(/(["'])(?:(?!\1).)*\1/g, (text) => (text.split(' ').length > 3 ? '""' : text)))
    .filter((line) => line !== '' && !/^#\[(?:cfg\(test\)|test)\]$/.test(line));
}
