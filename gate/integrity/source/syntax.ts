/** Just enough of each language's grammar to find its comments, strings, blocks and statements. */
export interface Syntax {
  /** Sticky: the start of a comment. One that starts with `/*` runs to its end, any other to the end of the line. */
  comment: RegExp;
  /** Sticky: a comment that tools obey, and so is code. */
  directive?: RegExp;
  /** Sticky: the opening of a string, as a prefix and a quote. */
  quote: RegExp;
  /** Quotes whose strings may span lines. */
  multiline: RegExp;
  /** Openings of strings in which a backslash escapes nothing. */
  raw?: RegExp;
  /** Sticky: the opening of a here-document, which captures the `rest` of its line and its `body`. */
  heredoc?: RegExp;
  /** Sticky: a literal without quotes. */
  literal?: RegExp;
  /** Sticky: other spellings, each with the word that proves the same. */
  synonyms?: [spelling: RegExp, word: string][];
  /** Sticky: the words that start and end a block. One such as `else` does both. */
  keywords?: { opens: RegExp; closes: RegExp } | undefined;
  /** Matches the tokens around a line break, with that break between them, if the statement goes on. */
  joins?: RegExp;
  /** Attributes are written `[Name]`. */
  bracketMarks?: boolean;
  nestedComments?: boolean;
  /** Regular expressions, templates and arrow functions. */
  ecmascript?: boolean;
  statements: 'indentation' | 'lines' | 'semicolons';
  /** Conditions have no parentheses, so `;` and literals may appear in a statement's header. */
  bareHeaders?: boolean;
  /** Whether `{` opens statements rather than data, given the words before it and whether its line ends after it. */
  opensBlock(before: string[], endsLine: boolean): boolean;
}

const C_COMMENT = /\/[/*]/y;
const BEFORE_JS_VALUE =
  /^(?:[=,:?<|&]|\|\||&&|\?\?|\.\.\.|[=!]==?|return|default|const|let|var|import|export|in|of|as)$/;

export const SYNTAX = {
  javascript: {
    comment: /\/[/*]|#!/y,
    quote: /()(["'`])/y,
    multiline: /`/,
    synonyms: [
      [/toThrowError\b/y, 'toThrow'],
      [/toBeCalled\b/y, 'toHaveBeenCalled'],
      [/toBeCalledWith\b/y, 'toHaveBeenCalledWith'],
      [/toBeCalledTimes\b/y, 'toHaveBeenCalledTimes'],
    ],
    ecmascript: true,
    statements: 'lines',
    opensBlock: (before) => !BEFORE_JS_VALUE.test(before.at(-1) ?? '') || /^(?:case|default)$/.test(before[0] ?? ''),
  },
  python: {
    comment: /#/y,
    quote: /([rbfut]{0,2})("""|'''|"|')/iy,
    multiline: /.../,
    synonyms: [[/assertEquals\b/y, 'assertEqual']],
    statements: 'indentation',
    opensBlock: () => false,
  },
  go: {
    comment: C_COMMENT,
    directive: /\/\/(?:go:build| ?\+build) .*|\/\/ ?(?:[Uu]nordered o|O)utput:.*(?:\n[ \t]*\/\/.*){0,5000}/y,
    quote: /()(["'`])/y,
    multiline: /`/,
    raw: /`/,
    synonyms: [
      [/interface ?\{\}/y, 'any'],
      // Each fails the test, at once or at its end.
      [/(?<=\b[tb]\.)(?:Fatalf?|Error)\b/y, 'Errorf'],
      [/require(?=\.[A-Z])/y, 'assert'],
      [/ioutil(?=\.(?:Read|Write)File)/y, 'os'],
      [/ioutil(?=\.(?:ReadAll|NopCloser|Discard))/y, 'io'],
    ],
    statements: 'lines',
    bareHeaders: true,
    opensBlock: (before, endsLine) => {
      if (before.length === 0 || /^(?:struct|interface)$/.test(before.at(-1) ?? '')) return true;
      const signature = before.lastIndexOf('func');
      if (signature >= 0 && before[signature - 1] !== '[' && !before.includes('{}', signature)) return true;
      return endsLine && /^(?:if|else|for|switch|select)$/.test(before[0] ?? '');
    },
  },
  rust: {
    comment: C_COMMENT,
    quote: /([bc]?r#{0,255}(?=")|[bc]?)("|'(?=\\|[^'\\]'))/uy,
    multiline: /"/,
    raw: /r/,
    nestedComments: true,
    statements: 'semicolons',
    bareHeaders: true,
    opensBlock: (before) =>
      !/^[A-Z]/.test(before.at(-1) ?? '') ||
      before.some((word) => /^(?:fn|impl|trait|struct|enum|if|match|for|while)$/.test(word)),
  },
  java: {
    comment: C_COMMENT,
    quote: /()("""|"|')/y,
    multiline: /.../,
    statements: 'semicolons',
    opensBlock: (before) => !/^[=,[]$/.test(before.at(-1) ?? ''),
  },
  kotlin: {
    comment: C_COMMENT,
    quote: /()("""|'''|"|'|`)/y,
    multiline: /.../,
    raw: /"""/,
    nestedComments: true,
    statements: 'lines',
    opensBlock: () => true,
  },
} satisfies Record<string, Syntax>;
