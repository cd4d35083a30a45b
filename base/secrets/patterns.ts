import { isPlaceholder, isPlausiblePassword, isPlausibleToken, isRandom } from './plausible.ts';

export interface Span {
  start: number;
  end: number;
  rule: string;
}

interface Pattern {
  rule: string;
  /** Its group `secret` is what gets redacted. Every repetition is bounded, so that no input can stall a scan. */
  regex: RegExp;
  accepts?(secret: string, name: string, path: string): boolean;
}

const NAME =
  '(?<name>pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|secret|token|credentials?|(?:api|access|secret|private|auth|signing|encryption|master|account|license)[_.-]?key(?:_base)?|_auth)';
const TYPE = String.raw`(?:: ?&?[\w.[\]]{1,20}(?= ?=)| string(?= =))?`;
const ASSIGNS = String.raw`\\?["'\]]{0,2}${TYPE}[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}`;
const SETTINGS_FILE = /(?:^|\/)\.(?:env[\w.-]*|npmrc|pypirc)$|\.(?:env|ya?ml|ini|cfg|cnf|conf|properties)$/i;

const isCredential = (secret: string, name: string): boolean =>
  /pass|pwd/i.test(name) ? isPlausiblePassword(secret) : isPlausibleToken(secret);
const assignment = (source: string, flags: string): RegExp => new RegExp(source, `dg${flags}`);

/** Rules that go by a name or a position, so that what they find may be harmless. */
export const GUESSING_RULES = ['assignment', 'authorization-header', 'url-password', 'jwt'];

const PATTERNS: Pattern[] = [
  {
    rule: 'private-key',
    regex:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<secret>(?:[\w\s+/=\\"'`,:;.#*>]|-(?!----)){40,16000})/dg,
    accepts: (body) => /[A-Za-z0-9+/]{40}/.test(body),
  },
  {
    rule: 'aws',
    regex: /\b(?<secret>(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})\b/dg,
  },
  { rule: 'google', regex: /\b(?<secret>AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w.-]{30,2000})/dg },
  { rule: 'stripe', regex: /\b(?<secret>(?:[sr]k_live|whsec)_[A-Za-z0-9]{16,250})/dg },
  { rule: 'pypi', regex: /\b(?<secret>pypi-AgE[\w-]{50,1000})/dg },
  {
    rule: 'api-key',
    regex: /(?<![\w-])(?<secret>sk-[\w-]{20,250})/dg,
    accepts: (secret) => isRandom(secret) && !isPlaceholder(secret),
  },
  { rule: 'jwt', regex: /(?<![\w-])(?<secret>eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{10,2000})/dg },
  {
    rule: 'authorization-header',
    regex: /\b(?:bearer|authorization["']?[:=, ]{1,3}["']?(?:basic|token)) (?<secret>[\w.~+/-]{12,4000}={0,2})/dgi,
    accepts: isPlausibleToken,
  },
  {
    rule: 'url-password',
    regex: /:\/\/[^\s:/@"'`]{0,100}:(?<secret>[^\s/"'`]{3,200})@[\w[]/dg,
    accepts: (secret) => !isPlaceholder(secret),
  },
  {
    rule: 'assignment',
    regex: assignment(String.raw`${NAME}${ASSIGNS}[bru@]?\\?(?<mark>["'\x60])(?<secret>\S{6,2000}?)\\?\k<mark>`, 'i'),
    accepts: (secret, name) => !/^[,)+]|[(=+,]$(?<![\w+/]={1,2})/.test(secret) && isCredential(secret, name),
  },
  {
    // Without quotes, the value is code unless the file holds settings, the form is a shell's, or it looks random.
    rule: 'assignment',
    regex: assignment(
      String.raw`${NAME}(?<gap>[ \t]{0,40}[:=][ \t]{0,40})(?<secret>[^\s"'\x60;,&()[\]{}<>\\=][^\s"'\x60;,&()[\]{}<>\\]{5,2000})(?=[\s"'\x60;&]|$)`,
      'i',
    ),
    accepts: (secret, name, path) => {
      if (SETTINGS_FILE.test(path) || /^[A-Z_]+=$/.test(name)) return isCredential(secret, name);
      return isRandom(secret) && !/^[a-z_]\w*\.\w/i.test(secret) && !isPlaceholder(secret);
    },
  },
];

export function patternSpans(text: string, path: string): Span[] {
  return PATTERNS.flatMap(({ rule, regex, accepts }) =>
    [...text.matchAll(regex)].flatMap(({ groups = {}, indices }) => {
      const [start, end] = indices?.groups?.secret ?? [0, 0];
      const name = `${groups.name ?? ''}${groups.gap ?? ''}`;
      return !accepts || accepts(text.slice(start, end), name, path) ? [{ start, end, rule }] : [];
    }),
  );
}
