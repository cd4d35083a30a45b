/** Languages without a grammar here, in which indentation means nothing. */
const FREE_FORM = /\.(?:kts?|swift|dart)$/;
/** Where quotes could nest, the rest of the line is one token. */
const TOKEN =
  /("""|''')[\s\S]*?\1|\/\*[\s\S]*?\*\/|\/\/.*|["'][^"'\n]*(?:\$\{|\\).*|"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|["'`].*|[\w$]+|[-+*%<>=!&|?:.^]+|\S|\n/g;
const CONTINUES = /^(?:[([{,\n]|=|&&|\|\||->|=>)$/;
const JOINS = /^(?:[)\]},]|\??\.)$/;

/** Whether two texts differ only in white space and trailing commas. A line break that may end a statement counts. */
export function isRespaced(path: string, before: string, after: string): boolean {
  return FREE_FORM.test(path) && tokensOf(before).join('\0') === tokensOf(after).join('\0');
}

function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  for (const token of `${text}\n`.match(TOKEN) ?? []) {
    if (token === '\n' && CONTINUES.test(tokens.at(-1) ?? '\n')) continue;
    if (JOINS.test(token) && tokens.at(-1) === '\n') tokens.pop();
    if (/^[)\]]$/.test(token) && tokens.at(-1) === ',') tokens.pop();
    tokens.push(token);
  }
  return tokens;
}
