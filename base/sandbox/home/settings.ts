import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { PACKAGE_CREDENTIALS, PACKAGE_SETTINGS, placeOf } from '../known-paths.ts';

const SECRET = 'auth|token|passw|passphrase|secret|credential|header|cookie|ident\\b|key\\b|keyfile|username';
/** A setting so named, wherever it stands on its line, with the lines that continue it. */
const settingNamed = (names: string): RegExp =>
  new RegExp(
    `^([ \\t]*)(?![ \\t[]).*?(?<![\\w./@-])(?:${names})["']?(?:[ \\t]*[=:]|[ \\t]+["']).*(?:\\n\\1[ \\t]+.*)*\\n?`,
    'gim',
  );
const SECRET_SETTING = settingNamed(`[\\w.-]*(?:${SECRET})[\\w.-]*`);
/** The user's signing key and git hooks are hidden, so these settings would fail any test that commits. */
const GIT_SETTING = settingNamed('gpgsign|hookspath');
const PROXY_SETTING = settingNamed('(https?.?)?proxy');
const SECRET_ELEMENT =
  /<!--[\s\S]*?-->|<(servers|proxies|packageSourceCredentials|apikeys|[\w.-]*(?:passw|passphrase|token|secret|key)[\w.-]*)\b[^>]*>[\s\S]*?<\/\1>|<add key="[^"]*passw[^>]*>/gi;
const REGISTRY_VARIABLE =
  /^((NPM_CONFIG|YARN|COREPACK|PIP|UV|CARGO|RUSTUP)_.*(REGISTRY|INDEX|LINKS|MIRROR|SERVER)|GOPROXY)/i;
/** The value of a token or a password, as INI, TOML, YAML, JSON, XML and `.netrc` write it. */
const SECRET_VALUE =
  /(?<=(?:token|password|secret|_auth|authIdent)["']?[ \t]*[=:> \t][ \t]*["']?)[^\s"'<=:>][^\s"'<]*/gi;
/** Without a password or a digit it is only a name, which may well be part of honest paths. */
const USER_INFO = /(?<=:\/\/)(?=[^/@\s]*[:\d])[^/@\s]+(?=@)/g;
const COMMENT = /^[ \t]*[#;].*\n?/gm;
/** Cargo's `[env]` tables, where a secret may have any name. */
const VARIABLES_TABLE = /^\[env\b.*(\n(?!\[).*)*\n?/gm;

/** The user's package settings, by their paths in the home folder. */
export function readSettings({ credentials }: { credentials: boolean }): Map<string, string> {
  const settings = new Map<string, string>();
  for (const path of [...PACKAGE_SETTINGS, ...(credentials ? PACKAGE_CREDENTIALS : [])]) {
    try {
      const text = readFileSync(placeOf(path), 'utf8').replace(GIT_SETTING, '');
      settings.set(path, credentials ? text : withoutCredentials(path, text));
    } catch {
      // The user has no such file that we can read.
    }
  }
  return settings;
}

export function withoutCredentials(path: string, original: string): string {
  const text = withoutUserInfo(original.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
  if (/\.(xml|Config)$/.test(path)) return text.replace(SECRET_ELEMENT, '');
  // A project may give its passwords any name here.
  const lines = path.endsWith('.properties') ? (text.match(/^org\.gradle\..*\n?/gm) ?? []).join('') : text;
  return lines.replace(COMMENT, '').replace(VARIABLES_TABLE, '').replace(SECRET_SETTING, '');
}

/** Whether package settings may hold a credential, even in a comment. A reference to a variable is none. */
export function mayHoldToken(text: string): boolean {
  return new RegExp(`${SECRET}|://[^/\\s]*@`, 'i').test(text.replace(/^[^=\n]*= *"?\$\{\w+\}"?\s*$/gm, ''));
}

export function secretsIn(settings: string): string[] {
  const text = settings.replace(COMMENT, '');
  return [...(text.match(SECRET_VALUE) ?? []), ...(passwordsInAddresses(text) ?? [])];
}

export function passwordsInAddresses(text: string): string[] | undefined {
  return text.match(USER_INFO)?.map((info) => info.slice(info.indexOf(':') + 1));
}

export function withoutUserInfo(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s"'<]*@/gi, '$1');
}

/** For a command whose only way out is the sandbox's own proxy. */
export function withoutProxies(text: string): string {
  return text.replace(PROXY_SETTING, '');
}

/** A proxy is left out: through one, a command could reach any service of this machine. */
export function registriesIn(settings: Map<string, string>, env: Record<string, string>): string[] {
  const files = [...settings].flatMap(([path, text]) => (/git|mise/.test(path) ? [] : withoutProxies(text)));
  const values = Object.entries(env).flatMap(([name, value]) => (REGISTRY_VARIABLE.test(name) ? value : []));
  return [...files, ...values].flatMap(addressesIn);
}

export function addressesIn(text: string): string[] {
  return text.match(/https?:\/\/[^\s"'<>,|]+/g) ?? [];
}

/** Certificates that the settings trust, without which a company's registry cannot be reached. */
export function certificatesIn(text: string): string[] {
  const named = text.matchAll(
    /^\s*(?:cafile|cert|cainfo|sslCAInfo|httpsCaFilePath|ssl_verify)\s*[=: ]\s*"?([^"\n]+)/gim,
  );
  return [...named].map(([, path = '']) => path.trim()).filter(isAbsolute);
}
