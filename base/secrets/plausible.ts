// Whether a literal may be a real secret, rather than a placeholder, a label or the name of something.

const REFERENCE =
  /^(?:[$%@#:*&!]\(?[A-Za-z_]+[%)]?s?|\$[A-Z\d_]+|[<[{].*[>\]}]|\.{0,2}\/[\w./-]*\.\w+|\/[a-z_./-]+)$|[$#]\{|\{\{|\$\(|:\/\//;
const PLACEHOLDER =
  /example|placeholder|redacted|change.?(?:me|this|it)|replace.?(?:me|this|with)|^(?:your|dummy|fake|sample)|here$|xxxx|\*\*\*|\.\.\.|^(.)\1*$/i;
const STOCK_WORD = /^(?:(?:my|the|new|old|test|wrong|bad|no|current)[-_]?)?(?:pass(?:word|wd)?|pwd|secret|token)$/i;
const KEYWORD = /^(?:string|required|optional|hidden|unknown|undefined|default|include|postgres|same-origin)$/i;
const LABEL = /^(?:\p{Lu}\p{Ll}+[:?]?|\p{Lo}+|[A-Z]+_[A-Z_]+)$/u;

export function isPlaceholder(value: string): boolean {
  if (REFERENCE.test(value) || STOCK_WORD.test(value) || KEYWORD.test(value)) return true;
  return PLACEHOLDER.test(value) && !isRandom(value);
}

/** People choose words as passwords, so only a label such as "Passwort" or a name such as "DB_PASSWORD" is let go. */
export function isPlausiblePassword(value: string): boolean {
  if (value.length < 6 || isPlaceholder(value)) return false;
  return /\d/.test(value) || !(LABEL.test(value) || /pass(?:word|wd|phrase)/i.test(value));
}

/** Machines make tokens, so one that reads as words is the name of a field or of a lexer's token. */
export function isPlausibleToken(value: string): boolean {
  if (value.length < 8 || isPlaceholder(value) || !/^[\w.~+/=:!@#$%^&*-]+$/.test(value)) return false;
  return isRandom(value) || (/\d.*\d/.test(value) && /[a-z]/i.test(value));
}

/** Long and jumbled enough that it cannot be an identifier. */
export function isRandom(value: string): boolean {
  const jumps = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return value.length >= 16 && jumps >= Math.min(value.length / 4, 8);
}
